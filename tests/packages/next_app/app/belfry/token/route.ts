import { belfry, userId } from "../../server";

export async function GET() {
  const { access } = await belfry.users.token(userId);
  return Response.json({ access }, { headers: { "Cache-Control": "no-store" } });
}
