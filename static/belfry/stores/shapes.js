/** What the server sends, as docs/openapi.yaml describes it in full. */

/** @typedef {{id: string, username: string, display_name: string, avatar_url: string | null, blocked?: boolean}} Person */

/**
 * @typedef {object} Notification
 * @property {string} id
 * @property {string} type
 * @property {string | null} category
 * @property {string | null} title
 * @property {string} message Plain text, in the reader's language.
 * @property {string | null} url
 * @property {string | null} image_url
 * @property {Record<string, unknown> | null} push_data
 * @property {Person | null} actor
 * @property {{type: string, id: string, title?: string | null, url?: string | null} | null} entity
 * @property {Record<string, any>} data
 * @property {{id: string, label: string, url?: string | null}[]} actions
 * @property {{id: string, at: string} | null} action_taken
 * @property {string | null} tenant
 * @property {boolean} read
 * @property {boolean} seen
 * @property {"visible" | "held" | "snoozed" | "archived" | "unlisted"} state
 * @property {string | null} until When its hold or snooze ends.
 * @property {string | null} group
 * @property {number} seq
 * @property {number} [count] In a grouped list, how many it stands for.
 * @property {number} [unread] How many of those are unread.
 * @property {string} created_at
 */

/**
 * @typedef {object} Type
 * @property {string} key
 * @property {string} label
 * @property {string[]} channels
 * @property {boolean} built_in
 * @property {boolean} [required]
 * @property {string | null} [category]
 * @property {boolean} [listed] If false, a page of settings leaves it out.
 */

/** @typedef {{key: string, label: string}} Category */

/**
 * @typedef {object} Preferences
 * @property {string[]} muted_types
 * @property {string[]} required_types
 * @property {Record<string, Record<string, boolean | null>>} channels By type, then by channel.
 * @property {Record<string, Record<string, boolean | null>>} categories By category, then by channel.
 * @property {boolean} in_app_enabled
 * @property {string | null} quiet_hours_start
 * @property {string | null} quiet_hours_end
 * @property {string | null} paused_until
 * @property {string} timezone
 * @property {"immediate" | "daily" | "weekly" | "never"} email_frequency
 * @property {string} digest_time
 * @property {number} digest_weekday
 * @property {boolean} push_content
 * @property {boolean} sound
 * @property {boolean} read_receipts
 * @property {boolean} show_presence
 * @property {"allow" | "request" | "refuse"} strangers
 */

/**
 * @typedef {object} Chat
 * @property {string} id
 * @property {string} title
 * @property {string} room
 * @property {number} seq
 * @property {"direct" | "group"} kind
 * @property {string | null} tenant
 * @property {Person | null} peer
 * @property {Person[]} people Up to three other members of a group that has no title.
 * @property {string} role
 * @property {string} active_at
 * @property {Message | null} last_message
 * @property {number} unread_count
 * @property {boolean} archived
 * @property {boolean} is_request
 * @property {string | null} asked_by The id of whoever made the request.
 * @property {number} member_count
 * @property {number} read_seq
 * @property {boolean} muted
 * @property {boolean} frozen
 * @property {Record<string, any>} data
 */

/** @typedef {Person & {role: string, delivered_seq: number, read_seq: number, online: boolean, last_seen: string | null}} Member */
/** @typedef {{id: string, name: string, size: number, content_type: string, is_image: boolean}} Attachment */

/**
 * @typedef {object} Message
 * @property {string} id
 * @property {number} seq
 * @property {string} created_at
 * @property {string} content
 * @property {string} html Safe to insert.
 * @property {Person | null} sender
 * @property {string | null} request_id
 * @property {string | null} edited_at
 * @property {boolean} deleted
 * @property {boolean} blocked Whether the user blocks its sender.
 * @property {Record<string, any> | null} data
 * @property {{id: string, label: string, url?: string | null}[]} actions
 * @property {{id: string, at: string} | null} action_taken
 * @property {"open" | "done" | "stopped" | "failed" | null} stream
 * @property {{id: string, sender: Person | null, content: string, deleted: boolean, blocked: boolean} | null} reply_to
 * @property {Attachment[]} attachments
 * @property {{emoji: string, user_ids: string[]}[]} reactions
 * @property {{kind: string, actor: Person | null, users: Person[], count: number, title: string | null}} [notice] Only in
 *   a line from nobody.
 */

export {};
