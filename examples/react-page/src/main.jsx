import { BelfryProvider } from "belfry-client/react";
import { StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";
import { Shop } from "./Shop.jsx";

const main = document.querySelector("main");

function App() {
  const [user, setUser] = useState(null);
  async function logIn(name) {
    setUser(null);
    await fetch("/logout", { method: "POST" });
    document.cookie = `login=${name}.${crypto.randomUUID()}; Path=/; SameSite=Strict`;
    setUser(name);
  }
  return (
    <BelfryProvider url={main.dataset.belfryUrl} tokenUrl="/token" userId={user}>
      <h1>Bell shop</h1>
      {user !== "ada" && <button onClick={() => logIn("ada")}>Log in as Ada</button>}
      {user !== "sam" && <button onClick={() => logIn("sam")}>Log in as Sam</button>}
      {user === "ada" && <button onClick={() => fetch("/orders", { method: "POST" })}>Buy a Handbell</button>}
      {/* With the key, each user gets a new Shop, which has none of the last one's state. */}
      {user ? <Shop key={user} /> : <p>Ada buys, and Sam sells. To be both, open a private window too.</p>}
    </BelfryProvider>
  );
}

createRoot(main).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
