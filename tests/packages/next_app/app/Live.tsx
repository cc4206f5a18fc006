"use client";

import "belfry-client/elements";
import { BelfryProvider, useBelfry, useUnreadCount } from "belfry-client/react";

function Bell() {
  return (
    <>
      <p>{useUnreadCount()} by the hook</p>
      <belfry-inbox client={useBelfry()} />
    </>
  );
}

export function Live({ url, userId }: { url: string; userId: string }) {
  return (
    <BelfryProvider url={url} tokenUrl="/belfry/token" userId={userId}>
      <Bell />
    </BelfryProvider>
  );
}
