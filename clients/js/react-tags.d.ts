// The elements in JSX. JSDoc cannot say this, so build.js adds it to the declarations.

import type { DetailedHTMLProps, HTMLAttributes } from "react";
import type { BelfryChat, BelfryChats, BelfryInbox, BelfryPreferences } from "./elements.js";

type Props<Element extends BelfryChat | BelfryChats | BelfryInbox | BelfryPreferences> = DetailedHTMLProps<HTMLAttributes<Element>, Element> &
  Partial<Pick<Element, "client" | "labels" | "token">> & { url?: string; tenant?: string; types?: string };

declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "belfry-chat": Props<BelfryChat> & Partial<Pick<BelfryChat, "renderCard">>;
      "belfry-chats": Props<BelfryChats> & { for?: string; badge?: boolean };
      "belfry-inbox": Props<BelfryInbox> & { categories?: string; toasts?: boolean };
      "belfry-preferences": Props<BelfryPreferences>;
    }
  }
}
