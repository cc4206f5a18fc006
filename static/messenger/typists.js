import { Typists } from "../belfry/chat/typing.js";
import { belfry } from "../site/page.js";

export const typists = new Typists(belfry);
