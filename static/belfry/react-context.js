/** @import { Belfry } from "./client.js" */
import { createContext } from "react";

/** The provider's client: null while nobody is signed in, and undefined without a provider. */
export const Context = createContext(/** @type {Belfry | null | undefined} */ (undefined));
