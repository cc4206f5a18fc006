/** The provider's client: null while nobody is signed in, and undefined without a provider. */
export const Context: import("react").Context<Belfry | null | undefined>;
import type { Belfry } from "./client.js";
