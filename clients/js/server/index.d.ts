import type { Models, Params, Resources } from "./resources.js";

export type { Models, Params };

/** A number means its decimal string. */
export type Id = string | number;
/** Text is in ISO 8601. */
export type Moment = Date | string;

export interface Options {
  /** Ends the call and its retries. */
  signal?: AbortSignal;
}

export interface KeyedOptions extends Options {
  /** Give the same again to repeat this call harmlessly, for 24 hours. */
  idempotencyKey?: string;
}

export interface Patience {
  /** How many milliseconds an attempt may take. The default is 30,000. */
  timeout?: number;
  /** How many more attempts follow a failure that may pass. The default is 3. */
  retries?: number;
}

/** Iterating with `for await` gives every item, and fetches each page when it is needed. */
export interface Pages<Page, Item> extends AsyncIterable<Item> {
  /** Returns the first page, with what the server says beside the items, such as `unread_count`. */
  firstPage(): Promise<Page>;
  pages(): AsyncIterable<Page>;
}

export interface BelfryServer extends Resources {}

/** One client serves a whole process. `apiKey` may be a user's token. */
export class BelfryServer {
  constructor(options: { url: string; apiKey: string; fetch?: typeof fetch } & Patience);
  /** Makes that user's calls, with this key. The key needs the scope `tokens`. */
  onBehalfOf(userId: Id): BelfryServer;
  withOptions(options: Patience): BelfryServer;
  /** Returns the send's id, once the send is stored. */
  notify(send: Omit<Params.NewSendRequest, "dry_run">, options?: KeyedOptions): Promise<string>;
  /** Returns what `notify` would do. */
  dryRun(send: Omit<Params.NewSendRequest, "dry_run">, options?: Options): Promise<Models.DryRun>;
}

/** A call has failed. */
export class BelfryError extends Error {
  constructor(message: string, details?: Partial<Pick<BelfryError, "status" | "code" | "fields" | "retryAfter">>);
  /** This is null if no answer came. */
  status: number | null;
  code: string;
  /** The messages for each field, by a path such as `sends.3.type`. */
  fields: Record<string, string[]>;
  /** The seconds that the server asked to wait. */
  retryAfter: number | null;
  /** For a call that was split, this is the result of the parts before the one that failed. */
  done: unknown;
  /** Whether the same call may succeed later. */
  readonly isTemporary: boolean;
}

export interface WebhookEvent {
  /** This is the same in each repeat of a call. */
  id: string;
  type: string;
  timestamp: string;
  data: Record<string, any>;
}

/**
 * Returns the event in a webhook call. Give it the body exactly as it arrived.
 * It throws a BelfryError if the call is not Belfry's, or is more than 5 minutes old.
 */
export function verifyWebhook(
  body: string | Uint8Array,
  headers: Headers | Record<string, string | string[] | undefined>,
  secret: string,
): WebhookEvent;
