import { Live } from "./Live";
import { belfry, userId } from "./server";

export default async function Page() {
  const user = await belfry.users.get(userId);
  return (
    <>
      <h1>{user.display_name}</h1>
      <Live url={process.env.BELFRY_URL!} userId={userId} />
    </>
  );
}
