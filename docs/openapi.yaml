openapi: 3.0.3
info:
  title: Belfry
  version: '1'
  description: Notifications, live updates and chat for community products.
paths:
  /api/v1/appearance:
    get:
      operationId: appearance_retrieve
      description: '`tenant` is null until that tenant has sent you something.'
      summary: Read your language, and a tenant's branding
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: query
        name: tenant
        schema:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
        description: Only this tenant's.
      tags:
      - appearance
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Appearance'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/attachments/{attachment_id}:
    get:
      operationId: attachments_retrieve
      summary: Download a file
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: attachment_id
        schema:
          type: string
        required: true
      tags:
      - attachments
      security:
      - userToken: []
      responses:
        '200':
          content:
            '*/*':
              schema:
                type: string
                format: binary
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: attachments_destroy
      summary: Remove a file that you have not sent
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: attachment_id
        schema:
          type: string
        required: true
      tags:
      - attachments
      security:
      - userToken: []
      responses:
        '204':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/attachments/{attachment_id}/file:
    get:
      operationId: attachments_file_retrieve
      summary: Download a file by its link
      parameters:
      - in: path
        name: attachment_id
        schema:
          type: string
        required: true
      - in: query
        name: thumbnail
        schema:
          type: boolean
          default: false
        description: Gives a picture at a size for lists.
      - in: query
        name: token
        schema:
          type: string
          minLength: 1
          maxLength: 2000
        description: As in the link.
        required: true
      tags:
      - attachments
      security:
      - {}
      responses:
        '200':
          content:
            '*/*':
              schema:
                type: string
                format: binary
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/attachments/{attachment_id}/link:
    get:
      operationId: attachments_link_retrieve
      description: It needs no header, so it works in an `<img>`.
      summary: Get a short-lived link to a file
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: attachment_id
        schema:
          type: string
        required: true
      tags:
      - attachments
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FileLink'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/attachments/{attachment_id}/thumbnail:
    get:
      operationId: attachments_thumbnail_retrieve
      description: One that is small already, or that moves, comes as it is.
      summary: Download a picture at a size for lists
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: attachment_id
        schema:
          type: string
        required: true
      tags:
      - attachments
      security:
      - userToken: []
      responses:
        '200':
          content:
            '*/*':
              schema:
                type: string
                format: binary
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/auth/logout:
    post:
      operationId: auth_logout_create
      summary: End this login and close its sockets
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      tags:
      - auth
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LogoutRequest'
      security:
      - userToken: []
      responses:
        '204':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/auth/refresh:
    post:
      operationId: auth_refresh_create
      summary: Get new tokens
      tags:
      - auth
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RefreshRequest'
        required: true
      security:
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Tokens'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/auth/token:
    post:
      operationId: auth_token_create
      summary: Log in with a password
      tags:
      - auth
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LoginRequest'
        required: true
      security:
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Tokens'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/blocks:
    get:
      operationId: blocks_retrieve
      summary: List the people you block
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          minimum: 1
          default: 50
        description: Up to 100.
      tags:
      - blocks
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BlockedPage'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/blocks/{user_id}:
    put:
      operationId: blocks_update
      description: Blocks a user. It succeeds for any id, so that it does not tell
        which ids exist.
      summary: Block someone
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: user_id
        schema:
          type: string
        required: true
      tags:
      - blocks
      security:
      - userToken: []
      responses:
        '204':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: blocks_destroy
      summary: Unblock someone
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: user_id
        schema:
          type: string
        required: true
      tags:
      - blocks
      security:
      - userToken: []
      responses:
        '204':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/categories:
    get:
      operationId: categories_list
      description: |-
        A user gets each `label` in their own language.

        An API key needs the scope `notifications`.
      summary: List all categories
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      tags:
      - categories
      security:
      - apiKey: []
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CategoryPage'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/categories/{key}:
    get:
      operationId: categories_retrieve
      summary: Read a category
      parameters:
      - in: path
        name: key
        schema:
          type: string
        required: true
      tags:
      - categories
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Category'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `notifications`.
    put:
      operationId: categories_update
      summary: Give a category its label and translations
      parameters:
      - in: path
        name: key
        schema:
          type: string
        required: true
      tags:
      - categories
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CategoryRequest'
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Category'
          description: ''
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Category'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `notifications`.
    delete:
      operationId: categories_destroy
      summary: Delete a category's label and translations
      parameters:
      - in: path
        name: key
        schema:
          type: string
        required: true
      tags:
      - categories
      security:
      - apiKey: []
      responses:
        '204':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `notifications`.
  /api/v1/channels:
    get:
      operationId: channels_retrieve
      summary: See whether push and email reach you
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      tags:
      - channels
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ChannelStatusPage'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/channels/{channel}/test:
    post:
      operationId: channels_test_create
      summary: Send yourself a test by `push` or `email`
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: channel
        schema:
          type: string
        required: true
      tags:
      - channels
      security:
      - userToken: []
      responses:
        '202':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/chats:
    get:
      operationId: chats_list
      description: |-
        A user gets their own, the most recently active first. An API key gets any, the newest first.

        An API key needs the scope `chat`.
      summary: List chats
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: query
        name: archived
        schema:
          type: boolean
          default: false
        description: Lists the archived chats instead.
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` of the page before.
      - in: query
        name: key
        schema:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
        description: 'With an API key: the chat with this key.'
      - in: query
        name: limit
        schema:
          type: integer
          minimum: 1
          default: 50
        description: Up to 100.
      - in: query
        name: q
        schema:
          type: string
          minLength: 1
          maxLength: 200
        description: Words of the title or, without one, of a member's name.
      - in: query
        name: requests
        schema:
          type: boolean
          default: false
        description: Lists strangers' requests instead.
      - in: query
        name: tenant
        schema:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
        description: Only this tenant's.
      - in: query
        name: user
        schema:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
        description: 'With an API key: only this user''s.'
      tags:
      - chats
      security:
      - apiKey: []
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ChatPage'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    post:
      operationId: chats_create
      description: |-
        Serves a POST whose answer holds messages. `Idempotency-Key` stores only the id, never the text.

        An API key needs the scope `chat`.
      summary: Start a chat, or find the pair's direct chat
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      tags:
      - chats
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewChatRequest'
        required: true
      security:
      - apiKey: []
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Chat'
          description: ''
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Chat'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/chats/{chat_id}:
    get:
      operationId: chats_retrieve
      summary: Read a chat
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: chat_id
        schema:
          type: string
        required: true
      tags:
      - chats
      security:
      - apiKey: []
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Chat'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `chat`.
    patch:
      operationId: chats_partial_update
      summary: Rename, mute, archive or freeze a chat
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: chat_id
        schema:
          type: string
        required: true
      tags:
      - chats
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedChatChangeRequest'
      security:
      - apiKey: []
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Chat'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `chat`.
    delete:
      operationId: chats_destroy
      summary: Delete a chat, with its messages and files
      parameters:
      - in: path
        name: chat_id
        schema:
          type: string
        required: true
      tags:
      - chats
      security:
      - apiKey: []
      responses:
        '204':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `chat`.
  /api/v1/chats/{chat_id}/accept:
    post:
      operationId: chats_accept_create
      summary: Accept a stranger's chat request
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: chat_id
        schema:
          type: string
        required: true
      tags:
      - chats
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Chat'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/chats/{chat_id}/attachments:
    post:
      operationId: chats_attachments_create
      summary: Upload a file, to send with a message
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: chat_id
        schema:
          type: string
        required: true
      tags:
      - chats
      requestBody:
        content:
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/UploadRequest'
        required: true
      security:
      - userToken: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Attachment'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/chats/{chat_id}/decline:
    post:
      operationId: chats_decline_create
      summary: Decline a stranger's chat request
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: chat_id
        schema:
          type: string
        required: true
      tags:
      - chats
      security:
      - userToken: []
      responses:
        '204':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/chats/{chat_id}/leave:
    post:
      operationId: chats_leave_create
      summary: Leave a group
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: chat_id
        schema:
          type: string
        required: true
      tags:
      - chats
      security:
      - userToken: []
      responses:
        '204':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/chats/{chat_id}/members:
    get:
      operationId: chats_members_retrieve
      summary: List the members, with their positions and presence
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: chat_id
        schema:
          type: string
        required: true
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          minimum: 1
          default: 50
        description: Up to 100.
      tags:
      - chats
      security:
      - apiKey: []
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ChatMemberPage'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `chat`.
    post:
      operationId: chats_members_create
      summary: Add and remove members
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: chat_id
        schema:
          type: string
        required: true
      tags:
      - chats
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ChatMembersRequest'
      security:
      - apiKey: []
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ChatMemberChanges'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `chat`.
  /api/v1/chats/{chat_id}/members/{user_id}:
    patch:
      operationId: chats_members_partial_update
      summary: Change a member's role
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: chat_id
        schema:
          type: string
        required: true
      - in: path
        name: user_id
        schema:
          type: string
        required: true
      tags:
      - chats
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedRoleRequest'
      security:
      - apiKey: []
      - userToken: []
      responses:
        '204':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `chat`.
    delete:
      operationId: chats_members_destroy
      summary: Remove a member
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: chat_id
        schema:
          type: string
        required: true
      - in: path
        name: user_id
        schema:
          type: string
        required: true
      tags:
      - chats
      security:
      - apiKey: []
      - userToken: []
      responses:
        '204':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `chat`.
  /api/v1/chats/{chat_id}/messages:
    get:
      operationId: chats_messages_retrieve
      description: |-
        Serves a POST whose answer holds messages. `Idempotency-Key` stores only the id, never the text.

        An API key needs the scope `chat`.
      summary: Read a chat's messages, newest first
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: query
        name: after
        schema:
          type: integer
          maximum: 9007199254740992
          minimum: -9007199254740992
          format: int64
        description: A seq.
      - in: query
        name: around
        schema:
          type: string
          minLength: 1
        description: A message's id, or `unread`.
      - in: query
        name: before
        schema:
          type: integer
          maximum: 9007199254740992
          minimum: -9007199254740992
          format: int64
        description: A seq.
      - in: path
        name: chat_id
        schema:
          type: string
        required: true
      - in: query
        name: limit
        schema:
          type: integer
          minimum: 1
          default: 50
        description: Up to 100.
      - in: query
        name: notices
        schema:
          type: boolean
          default: false
        description: Lists notices among the messages.
      tags:
      - chats
      security:
      - apiKey: []
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/History'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    post:
      operationId: chats_messages_create
      description: |-
        Serves a POST whose answer holds messages. `Idempotency-Key` stores only the id, never the text.

        An API key needs the scope `chat`.
      summary: Send a message
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: chat_id
        schema:
          type: string
        required: true
      tags:
      - chats
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewMessageRequest'
      security:
      - apiKey: []
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Message'
          description: ''
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Message'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/chats/{chat_id}/notices:
    post:
      operationId: chats_notices_create
      description: |-
        It is never unread, and alerts nobody.

        An API key needs the scope `chat`.
      summary: Add a line from nobody to a chat
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      - in: path
        name: chat_id
        schema:
          type: string
        required: true
      tags:
      - chats
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewNoticeRequest'
        required: true
      security:
      - apiKey: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Message'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/chats/{chat_id}/read:
    post:
      operationId: chats_read_create
      summary: Mark a chat read up to a message
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: chat_id
        schema:
          type: string
        required: true
      tags:
      - chats
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ChatReadRequest'
        required: true
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Chat'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/chats/{chat_id}/typing:
    post:
      operationId: chats_typing_create
      summary: Say that you are typing, or have stopped
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: chat_id
        schema:
          type: string
        required: true
      tags:
      - chats
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TypingRequest'
      security:
      - userToken: []
      responses:
        '204':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/connections:
    get:
      operationId: connections_retrieve
      summary: Count connections, by server and by user
      tags:
      - connections
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Connections'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `connections`.
  /api/v1/connections/{connection_id}:
    delete:
      operationId: connections_destroy
      description: |-
        Closes one socket. A user can close only their own.

        An API key needs the scope `connections`.
      summary: Close one connection
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: connection_id
        schema:
          type: string
        required: true
      - in: query
        name: reconnect
        schema:
          type: boolean
          default: false
        description: Close with 4005, not 4502, so that it comes back.
      tags:
      - connections
      security:
      - apiKey: []
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Disconnected'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/definitions:
    get:
      operationId: definitions_retrieve
      summary: Read all types and categories, without their defaults
      tags:
      - definitions
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Definitions'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `notifications`.
    patch:
      operationId: definitions_partial_update
      summary: Replace or delete many types and categories, all or nothing
      tags:
      - definitions
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedNewDefinitionsRequest'
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DefinitionChanges'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `notifications`.
  /api/v1/deliveries:
    get:
      operationId: deliveries_retrieve
      summary: List what became of each recipient, by channel
      parameters:
      - in: query
        name: address
        schema:
          type: string
          minLength: 1
        description: Of a recipient who was named by it.
      - in: query
        name: channel
        schema:
          type: string
          minLength: 1
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          minimum: 1
          default: 50
        description: Up to 100.
      - in: query
        name: notification
        schema:
          type: string
          format: uuid
      - in: query
        name: reason
        schema:
          type: string
          minLength: 1
      - in: query
        name: send
        schema:
          type: string
          format: uuid
      - in: query
        name: state
        schema:
          enum:
          - skipped
          - held
          - stored
          - sent
          - delivered
          - acknowledged
          - failed
          type: string
          minLength: 1
        description: |-
          * `skipped` - skipped
          * `held` - held
          * `stored` - stored
          * `sent` - sent
          * `delivered` - delivered
          * `acknowledged` - acknowledged
          * `failed` - failed
      - in: query
        name: user
        schema:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
      tags:
      - deliveries
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DeliveryPage'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `notifications`.
  /api/v1/devices:
    get:
      operationId: devices_retrieve
      summary: List your push devices
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          minimum: 1
          default: 50
        description: Up to 100.
      tags:
      - devices
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DevicePage'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    post:
      operationId: devices_create
      summary: Register a push device, until this login ends
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      tags:
      - devices
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewDeviceRequest'
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Device'
          description: ''
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Device'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/devices/{device_id}:
    delete:
      operationId: devices_destroy
      summary: Remove one of your push devices
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: device_id
        schema:
          type: string
          format: uuid
        required: true
      tags:
      - devices
      security:
      - userToken: []
      responses:
        '204':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/events:
    post:
      operationId: events_create
      summary: Publish many events, all or nothing
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      tags:
      - events
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/EventBatchRequest'
        required: true
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PublishedBatch'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `rooms`.
  /api/v1/logins:
    get:
      operationId: logins_retrieve
      summary: List your logins, newest first
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          minimum: 1
          default: 50
        description: Up to 100.
      tags:
      - logins
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ListedLoginPage'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/logins/{login_id}:
    delete:
      operationId: logins_destroy
      summary: End one of your logins, with its sockets and its push
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: login_id
        schema:
          type: string
        required: true
      tags:
      - logins
      security:
      - userToken: []
      responses:
        '204':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/me:
    get:
      operationId: me_retrieve
      summary: Read your profile
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      tags:
      - me
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Me'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: me_partial_update
      summary: Change your profile
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      tags:
      - me
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedProfileRequest'
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Me'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/messages/{message_id}:
    get:
      operationId: messages_retrieve
      summary: Read a message
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: message_id
        schema:
          type: string
        required: true
      tags:
      - messages
      security:
      - apiKey: []
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Message'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `chat`.
    patch:
      operationId: messages_partial_update
      summary: Edit your message
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: message_id
        schema:
          type: string
        required: true
      tags:
      - messages
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedMessageChangeRequest'
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Message'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: messages_destroy
      summary: Delete a message for everyone
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: message_id
        schema:
          type: string
        required: true
      tags:
      - messages
      security:
      - apiKey: []
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Message'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `chat`.
  /api/v1/messages/{message_id}/actions/{action}:
    post:
      operationId: messages_actions_create
      summary: Choose one of a message's actions
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: action
        schema:
          type: string
        required: true
      - in: path
        name: message_id
        schema:
          type: string
        required: true
      tags:
      - messages
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Message'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/messages/{message_id}/append:
    post:
      operationId: messages_append_create
      description: |-
        A repeat is harmless. After a stop, the answer is 409 `stream_stopped`.

        An API key needs the scope `chat`.
      summary: Add text to a streamed message
      parameters:
      - in: path
        name: message_id
        schema:
          type: string
        required: true
      tags:
      - messages
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AppendRequest'
        required: true
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Appended'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/messages/{message_id}/hide:
    post:
      operationId: messages_hide_create
      summary: Delete a message for yourself
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: message_id
        schema:
          type: string
        required: true
      tags:
      - messages
      security:
      - userToken: []
      responses:
        '204':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/messages/{message_id}/reactions/{emoji}:
    put:
      operationId: messages_reactions_update
      summary: React to a message
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: emoji
        schema:
          type: string
        required: true
      - in: path
        name: message_id
        schema:
          type: string
        required: true
      tags:
      - messages
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Message'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: messages_reactions_destroy
      summary: Take a reaction back
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: emoji
        schema:
          type: string
        required: true
      - in: path
        name: message_id
        schema:
          type: string
        required: true
      tags:
      - messages
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Message'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/messages/{message_id}/revisions:
    get:
      operationId: messages_revisions_retrieve
      summary: Read a message's edit history
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: message_id
        schema:
          type: string
        required: true
      tags:
      - messages
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RevisionPage'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/messages/{message_id}/stop:
    post:
      operationId: messages_stop_create
      description: |-
        It keeps the text so far.

        An API key needs the scope `chat`.
      summary: Stop a streamed message
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: message_id
        schema:
          type: string
        required: true
      tags:
      - messages
      security:
      - apiKey: []
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Message'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/messages/search:
    get:
      operationId: messages_search_retrieve
      summary: Search your chats
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: query
        name: chat
        schema:
          type: string
          minLength: 1
        description: The id of one chat to search.
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          minimum: 1
          default: 50
        description: Up to 100.
      - in: query
        name: q
        schema:
          type: string
          minLength: 1
          maxLength: 200
        description: Words that must all occur.
        required: true
      tags:
      - messages
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MessagePage'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/mutes:
    get:
      operationId: mutes_retrieve
      summary: List muted entities and rooms
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          minimum: 1
          default: 50
        description: Up to 100.
      tags:
      - mutes
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MutePage'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    post:
      operationId: mutes_create
      summary: Mute an entity or a room
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      tags:
      - mutes
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MuteRequest'
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Mute'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/mutes/{target}:
    delete:
      operationId: mutes_destroy
      summary: Unmute
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: target
        schema:
          type: string
        required: true
      tags:
      - mutes
      security:
      - userToken: []
      responses:
        '204':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/notifications:
    get:
      operationId: notifications_list
      summary: List the inbox
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: query
        name: archived
        schema:
          type: boolean
      - in: query
        name: category
        schema:
          type: string
          minLength: 1
          maxLength: 2000
        description: The same, of categories.
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` of the page before.
      - in: query
        name: group
        schema:
          type: string
          format: uuid
        description: Only this group.
      - in: query
        name: grouped
        schema:
          type: boolean
        description: One result for each group.
      - in: query
        name: held
        schema:
          type: boolean
        description: What waits for the quiet to end, instead.
      - in: query
        name: limit
        schema:
          type: integer
          minimum: 1
          default: 50
        description: Up to 100.
      - in: query
        name: since
        schema:
          type: string
          format: date-time
        description: Only what became visible after this time.
      - in: query
        name: snoozed
        schema:
          type: boolean
      - in: query
        name: tenant
        schema:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
        description: Only this tenant's.
      - in: query
        name: type
        schema:
          type: string
          minLength: 1
          maxLength: 2000
        description: One, or several with commas.
      - in: query
        name: unread
        schema:
          type: boolean
        description: False gives those that were read.
      tags:
      - notifications
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NotificationPage'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    post:
      operationId: notifications_create
      summary: Send a notification
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      tags:
      - notifications
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewSendRequest'
        required: true
      security:
      - apiKey: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Accepted'
          description: ''
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DryRun'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `notifications`.
  /api/v1/notifications/{notification_id}:
    get:
      operationId: notifications_retrieve
      summary: Read one notification
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: notification_id
        schema:
          type: string
          format: uuid
        required: true
      tags:
      - notifications
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Notification'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: notifications_destroy
      summary: Delete one notification
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: notification_id
        schema:
          type: string
          format: uuid
        required: true
      tags:
      - notifications
      security:
      - userToken: []
      responses:
        '204':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/notifications/{notification_id}/actions/{action}:
    post:
      operationId: notifications_actions_create
      summary: Choose one of a notification's actions
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: path
        name: action
        schema:
          type: string
        required: true
      - in: path
        name: notification_id
        schema:
          type: string
          format: uuid
        required: true
      tags:
      - notifications
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Notification'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/notifications/archive:
    post:
      operationId: notifications_archive_create
      summary: Archive
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      tags:
      - notifications
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ChoiceRequest'
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/UnreadCount'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/notifications/batch:
    post:
      operationId: notifications_batch_create
      summary: Send many, all or nothing
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      tags:
      - notifications
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BatchRequest'
        required: true
      security:
      - apiKey: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BatchAccepted'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `notifications`.
  /api/v1/notifications/delete:
    post:
      operationId: notifications_delete_create
      summary: Delete
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      tags:
      - notifications
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ChoiceRequest'
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/UnreadCount'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/notifications/read:
    post:
      operationId: notifications_read_create
      summary: Mark as read
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      tags:
      - notifications
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ChoiceOrAllRequest'
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/UnreadCount'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/notifications/retract:
    post:
      operationId: notifications_retract_create
      summary: Take back the notifications about an entity, or with a cancel key
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      tags:
      - notifications
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RetractionRequest'
      security:
      - apiKey: []
      responses:
        '202':
          content:
            application/json:
              schema:
                type: object
                additionalProperties: {}
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `notifications`.
  /api/v1/notifications/seen:
    post:
      operationId: notifications_seen_create
      summary: Mark as seen
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      tags:
      - notifications
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ChoiceOrAllRequest'
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/UnreadCount'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/notifications/snooze:
    post:
      operationId: notifications_snooze_create
      summary: Snooze
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      tags:
      - notifications
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SnoozeRequest'
        required: true
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/UnreadCount'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/notifications/unarchive:
    post:
      operationId: notifications_unarchive_create
      summary: Bring back from the archive, or from a snooze
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      tags:
      - notifications
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ChoiceRequest'
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/UnreadCount'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/notifications/unread:
    post:
      operationId: notifications_unread_create
      summary: Mark as unread
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      tags:
      - notifications
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ChoiceRequest'
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/UnreadCount'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/notifications/unread_count:
    get:
      operationId: notifications_unread_count_retrieve
      summary: Count what is unread
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: query
        name: tenant
        schema:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
        description: Only this tenant's.
      tags:
      - notifications
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/UnreadCount'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/preferences:
    get:
      operationId: preferences_retrieve
      summary: Read the preferences
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: query
        name: tenant
        schema:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
        description: Only this tenant's.
      tags:
      - preferences
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Preferences'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: preferences_partial_update
      summary: Change the preferences given
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: query
        name: tenant
        schema:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
        description: Only this tenant's.
      tags:
      - preferences
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedPreferencesRequest'
      security:
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Preferences'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/presence:
    get:
      operationId: presence_retrieve
      description: |-
        Lists who is online.

        A user learns only of those who share a members-only room with them, and do not hide.

        An API key needs the scope `connections`.
      summary: Whether these users are online
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: query
        name: user
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 128
            pattern: ^[^/]+$
          maxItems: 100
        description: Repeat it for each user.
        required: true
      tags:
      - presence
      security:
      - apiKey: []
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PresencePage'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/push/key:
    get:
      operationId: push_key_retrieve
      summary: Read the public key for Web Push
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      tags:
      - push
      security:
      - apiKey: []
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PushKey'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `users`.
  /api/v1/push/renew:
    post:
      operationId: push_renew_create
      summary: Replace a subscription that the browser has changed
      tags:
      - push
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RenewalRequest'
        required: true
      security:
      - {}
      responses:
        '204':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/pusher-apps:
    get:
      operationId: pusher_apps_list
      summary: List Pusher apps
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          minimum: 1
          default: 50
        description: Up to 100.
      tags:
      - pusher-apps
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PusherAppPage'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `rooms`.
    post:
      operationId: pusher_apps_create
      description: |-
        Makes an app that Pusher's own libraries can use. Give `id`, `key` and `secret` to keep yours.

        An API key needs the scope `rooms`.
      summary: Make a Pusher app
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      tags:
      - pusher-apps
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PusherAppRequest'
        required: true
      security:
      - apiKey: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PusherAppWithSecret'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/pusher-apps/{app_id}:
    get:
      operationId: pusher_apps_retrieve
      summary: Read a Pusher app
      parameters:
      - in: path
        name: app_id
        schema:
          type: string
        required: true
      tags:
      - pusher-apps
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PusherApp'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `rooms`.
    patch:
      operationId: pusher_apps_partial_update
      description: |-
        A new key or secret closes the app's sockets, and empties its history and its cache channels.

        An API key needs the scope `rooms`.
      summary: Change a Pusher app
      parameters:
      - in: path
        name: app_id
        schema:
          type: string
        required: true
      tags:
      - pusher-apps
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedPusherAppRequest'
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PusherApp'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: pusher_apps_destroy
      summary: Delete a Pusher app and its events
      parameters:
      - in: path
        name: app_id
        schema:
          type: string
        required: true
      tags:
      - pusher-apps
      security:
      - apiKey: []
      responses:
        '204':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `rooms`.
  /api/v1/reports:
    get:
      operationId: reports_list
      summary: List reports, newest first
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          minimum: 1
          default: 50
        description: Up to 100.
      - in: query
        name: state
        schema:
          enum:
          - open
          - resolved
          type: string
          minLength: 1
        description: |-
          * `open` - open
          * `resolved` - resolved
      tags:
      - reports
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReportPage'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `reports`.
    post:
      operationId: reports_create
      summary: Report a message, a person or anything else
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      tags:
      - reports
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewReportRequest'
        required: true
      security:
      - userToken: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReportId'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/reports/{report_id}:
    get:
      operationId: reports_retrieve
      summary: Read a report
      parameters:
      - in: path
        name: report_id
        schema:
          type: string
        required: true
      tags:
      - reports
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Report'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `reports`.
  /api/v1/reports/{report_id}/files/{file_id}:
    get:
      operationId: reports_files_retrieve
      summary: Download a file as it was when it was reported
      parameters:
      - in: path
        name: file_id
        schema:
          type: string
        required: true
      - in: path
        name: report_id
        schema:
          type: string
        required: true
      tags:
      - reports
      security:
      - apiKey: []
      responses:
        '200':
          content:
            '*/*':
              schema:
                type: string
                format: binary
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `reports`.
  /api/v1/reports/{report_id}/resolve:
    post:
      operationId: reports_resolve_create
      summary: Dismiss a report, remove what it is about, or suspend the author
      parameters:
      - in: path
        name: report_id
        schema:
          type: string
        required: true
      tags:
      - reports
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ResolutionRequest'
        required: true
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Report'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `reports`.
  /api/v1/room-kinds:
    get:
      operationId: room_kinds_list
      summary: List room kinds
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          minimum: 1
          default: 50
        description: Up to 100.
      tags:
      - room-kinds
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RoomKindPage'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `rooms`.
  /api/v1/room-kinds/{kind}:
    get:
      operationId: room_kinds_retrieve
      summary: Read a room kind
      parameters:
      - in: path
        name: kind
        schema:
          type: string
        required: true
      tags:
      - room-kinds
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RoomKind'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `rooms`.
    put:
      operationId: room_kinds_update
      description: |-
        Defines a kind of room.

        A room's own definition wins, and a deleted room stays closed until it is defined again.

        An API key needs the scope `rooms`.
      summary: Define every room of a kind
      parameters:
      - in: path
        name: kind
        schema:
          type: string
        required: true
      tags:
      - room-kinds
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RoomKindRequest'
        required: true
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RoomKind'
          description: ''
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RoomKind'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: room_kinds_destroy
      description: |-
        Closes the kind's rooms, except those that have a definition of their own.

        An API key needs the scope `rooms`.
      summary: Delete a room kind
      parameters:
      - in: path
        name: kind
        schema:
          type: string
        required: true
      tags:
      - room-kinds
      security:
      - apiKey: []
      responses:
        '204':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/rooms/{name}:
    get:
      operationId: rooms_retrieve
      summary: Read a room
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - rooms
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Room'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `rooms`.
    put:
      operationId: rooms_update
      summary: Define a room, or change who may see it
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - rooms
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RoomRequest'
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Room'
          description: ''
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Room'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `rooms`.
    delete:
      operationId: rooms_destroy
      summary: Delete a room, the rooms under it, and their events
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - rooms
      security:
      - apiKey: []
      responses:
        '204':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `rooms`.
  /api/v1/rooms/{name}/events:
    get:
      operationId: rooms_events_retrieve
      description: |-
        Lists the stored events oldest first, as a socket would get them.

        A key cannot read `user:` or `chat:` rooms.

        An API key needs the scope `rooms`.
      summary: List a room's stored events
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: query
        name: after
        schema:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
          default: 0
        description: A seq.
      - in: query
        name: limit
        schema:
          type: integer
          minimum: 1
          default: 50
        description: Up to 100.
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - rooms
      security:
      - apiKey: []
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StoredEvents'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    post:
      operationId: rooms_events_create
      summary: Publish an event
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - rooms
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RoomEventRequest'
        required: true
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Published'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `rooms`.
  /api/v1/rooms/{name}/members:
    get:
      operationId: rooms_members_retrieve
      summary: List a room's members
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          minimum: 1
          default: 50
        description: Up to 100.
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - rooms
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PersonPage'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `rooms`.
    post:
      operationId: rooms_members_create
      summary: Add and remove members
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - rooms
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MemberChangesRequest'
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MembersChanged'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `rooms`.
  /api/v1/rooms/{name}/presence:
    get:
      operationId: rooms_presence_retrieve
      description: |-
        Lists the members with a socket, and anyone who has joined it.

        A user sees those they may know about.

        An API key needs the scope `rooms`.
      summary: List who is present in a room
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          minimum: 1
          default: 50
        description: Up to 100.
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - rooms
      security:
      - apiKey: []
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PresencePage'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/schedules:
    get:
      operationId: schedules_list
      summary: List schedules
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          minimum: 1
          default: 50
        description: Up to 100.
      tags:
      - schedules
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SchedulePage'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `notifications`.
  /api/v1/schedules/{key}:
    get:
      operationId: schedules_retrieve
      summary: Read a schedule
      parameters:
      - in: path
        name: key
        schema:
          type: string
        required: true
      tags:
      - schedules
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Schedule'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `notifications`.
    put:
      operationId: schedules_update
      summary: Add or replace a schedule
      parameters:
      - in: path
        name: key
        schema:
          type: string
        required: true
      tags:
      - schedules
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewScheduleRequest'
        required: true
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Schedule'
          description: ''
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Schedule'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `notifications`.
    delete:
      operationId: schedules_destroy
      summary: Delete a schedule
      parameters:
      - in: path
        name: key
        schema:
          type: string
        required: true
      tags:
      - schedules
      security:
      - apiKey: []
      responses:
        '204':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `notifications`.
  /api/v1/sends:
    get:
      operationId: sends_list
      summary: List sends
      parameters:
      - in: query
        name: cancel_key
        schema:
          type: string
          minLength: 1
          maxLength: 255
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          minimum: 1
          default: 50
        description: Up to 100.
      - in: query
        name: schedule
        schema:
          type: string
          minLength: 1
          maxLength: 255
      - in: query
        name: status
        schema:
          enum:
          - queued
          - running
          - done
          - cancelled
          - failed
          type: string
          minLength: 1
        description: |-
          * `queued` - queued
          * `running` - running
          * `done` - done
          * `cancelled` - cancelled
          * `failed` - failed
      tags:
      - sends
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SendPage'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `notifications`.
  /api/v1/sends/{send_id}:
    get:
      operationId: sends_retrieve
      summary: Read a send's status and totals
      parameters:
      - in: path
        name: send_id
        schema:
          type: string
        required: true
      tags:
      - sends
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SendDetails'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `notifications`.
  /api/v1/sends/{send_id}/cancel:
    post:
      operationId: sends_cancel_create
      summary: Cancel a send, even midway
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      - in: path
        name: send_id
        schema:
          type: string
        required: true
      tags:
      - sends
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Send'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `notifications`.
  /api/v1/sends/{send_id}/replay:
    post:
      operationId: sends_replay_create
      summary: Try a failed send again
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      - in: path
        name: send_id
        schema:
          type: string
        required: true
      tags:
      - sends
      security:
      - apiKey: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Send'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `notifications`.
  /api/v1/suppressions:
    get:
      operationId: suppressions_list
      summary: List the suppressed addresses
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          minimum: 1
          default: 50
        description: Up to 100.
      tags:
      - suppressions
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SuppressionPage'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `users`.
  /api/v1/suppressions/{address}:
    get:
      operationId: suppressions_retrieve
      summary: Read why an address is suppressed
      parameters:
      - in: path
        name: address
        schema:
          type: string
        required: true
      tags:
      - suppressions
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Suppression'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `users`.
    put:
      operationId: suppressions_update
      summary: Stop email to an address
      parameters:
      - in: path
        name: address
        schema:
          type: string
        required: true
      tags:
      - suppressions
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SuppressionRequest'
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Suppression'
          description: ''
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Suppression'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `users`.
    delete:
      operationId: suppressions_destroy
      summary: Let email go to an address again
      parameters:
      - in: path
        name: address
        schema:
          type: string
        required: true
      tags:
      - suppressions
      security:
      - apiKey: []
      responses:
        '204':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `users`.
  /api/v1/sync:
    post:
      operationId: sync_create
      description: 'Gives the events of a socket to a client that polls. With `"guest":
        true` it needs no login.'
      summary: Poll many rooms for what follows their cursors
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      tags:
      - sync
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SyncRequest'
      security:
      - userToken: []
      - {}
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Synced'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/tenants/{tenant_id}:
    get:
      operationId: tenants_retrieve
      summary: Read a tenant
      parameters:
      - in: path
        name: tenant_id
        schema:
          type: string
        required: true
      tags:
      - tenants
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Tenant'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `notifications`.
    put:
      operationId: tenants_update
      summary: Describe a tenant, or change the fields given
      parameters:
      - in: path
        name: tenant_id
        schema:
          type: string
        required: true
      tags:
      - tenants
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TenantRequest'
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Tenant'
          description: ''
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Tenant'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `notifications`.
    delete:
      operationId: tenants_destroy
      summary: Delete a tenant's branding and defaults
      parameters:
      - in: path
        name: tenant_id
        schema:
          type: string
        required: true
      tags:
      - tenants
      security:
      - apiKey: []
      responses:
        '204':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `notifications`.
  /api/v1/types:
    get:
      operationId: types_list
      summary: List all types
      parameters:
      - in: header
        name: On-Behalf-Of
        schema:
          type: string
        description: 'With a key that has the scope `tokens`: a user''s id, percent-encoded.'
      tags:
      - types
      security:
      - apiKey: []
      - userToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/KnownTypePage'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `notifications`.
  /api/v1/types/{key}:
    get:
      operationId: types_retrieve
      summary: Read a type
      parameters:
      - in: path
        name: key
        schema:
          type: string
        required: true
      tags:
      - types
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/KnownType'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `notifications`.
    put:
      operationId: types_update
      summary: Add or replace a type, or change a built-in one
      parameters:
      - in: path
        name: key
        schema:
          type: string
        required: true
      tags:
      - types
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TypeRequest'
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/KnownType'
          description: ''
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/KnownType'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `notifications`.
    delete:
      operationId: types_destroy
      summary: Delete a type, or restore a built-in one
      parameters:
      - in: path
        name: key
        schema:
          type: string
        required: true
      tags:
      - types
      security:
      - apiKey: []
      responses:
        '204':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `notifications`.
  /api/v1/types/{key}/preview:
    post:
      operationId: types_preview_create
      summary: Show what a send of this type would say
      parameters:
      - in: path
        name: key
        schema:
          type: string
        required: true
      tags:
      - types
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ToPreviewRequest'
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Preview'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `notifications`.
  /api/v1/users/{user_id}:
    get:
      operationId: users_retrieve
      summary: Read a user
      parameters:
      - in: path
        name: user_id
        schema:
          type: string
        required: true
      tags:
      - users
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/User'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `users`.
    put:
      operationId: users_update
      summary: Create a user, or change the fields given
      parameters:
      - in: path
        name: user_id
        schema:
          type: string
        required: true
      tags:
      - users
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/UserRequest'
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/User'
          description: ''
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/User'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `users`.
    delete:
      operationId: users_destroy
      summary: Erase a user and all that they wrote
      parameters:
      - in: path
        name: user_id
        schema:
          type: string
        required: true
      tags:
      - users
      security:
      - apiKey: []
      responses:
        '204':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `users`.
  /api/v1/users/{user_id}/channels:
    get:
      operationId: users_channels_retrieve
      summary: See whether push and email reach a user
      parameters:
      - in: path
        name: user_id
        schema:
          type: string
        required: true
      tags:
      - users
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ChannelStatusPage'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `users`.
  /api/v1/users/{user_id}/connections:
    get:
      operationId: users_connections_retrieve
      summary: List a user's connections
      parameters:
      - in: path
        name: user_id
        schema:
          type: string
        required: true
      tags:
      - users
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/UserConnections'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `connections`.
    delete:
      operationId: users_connections_destroy
      description: |-
        Closes the user's sockets.

        Their tokens go on working. To end those too, use `DELETE /users/{id}/tokens`.

        An API key needs the scope `connections`.
      summary: Close a user's connections
      parameters:
      - in: query
        name: reconnect
        schema:
          type: boolean
          default: false
        description: Close with 4005, not 4502, so that it comes back.
      - in: path
        name: user_id
        schema:
          type: string
        required: true
      tags:
      - users
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Disconnected'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/users/{user_id}/devices:
    get:
      operationId: users_devices_retrieve
      summary: List a user's push devices
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          minimum: 1
          default: 50
        description: Up to 100.
      - in: path
        name: user_id
        schema:
          type: string
        required: true
      tags:
      - users
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DevicePage'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `users`.
    post:
      operationId: users_devices_create
      summary: Register a push device for a user
      parameters:
      - in: path
        name: user_id
        schema:
          type: string
        required: true
      tags:
      - users
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewDeviceRequest'
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Device'
          description: ''
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Device'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `users`.
  /api/v1/users/{user_id}/devices/{device_id}:
    delete:
      operationId: users_devices_destroy
      summary: Remove a user's push device
      parameters:
      - in: path
        name: device_id
        schema:
          type: string
          format: uuid
        required: true
      - in: path
        name: user_id
        schema:
          type: string
        required: true
      tags:
      - users
      security:
      - apiKey: []
      responses:
        '204':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `users`.
  /api/v1/users/{user_id}/export:
    get:
      operationId: users_export_retrieve
      summary: Export all of a user's data
      parameters:
      - in: path
        name: user_id
        schema:
          type: string
        required: true
      tags:
      - users
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                additionalProperties: {}
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `users`.
  /api/v1/users/{user_id}/rooms:
    get:
      operationId: users_rooms_retrieve
      description: |-
        Lists the user's rooms by name. The rooms of the user's chats are among them.

        An API key needs the scope `rooms`.
      summary: List the rooms that a user is a member of
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          minimum: 1
          default: 50
        description: Up to 100.
      - in: path
        name: user_id
        schema:
          type: string
        required: true
      tags:
      - users
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RoomPage'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/users/{user_id}/tokens:
    post:
      operationId: users_tokens_create
      summary: Issue tokens for a user
      parameters:
      - in: path
        name: user_id
        schema:
          type: string
        required: true
      tags:
      - users
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewTokensRequest'
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Tokens'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `tokens`.
    delete:
      operationId: users_tokens_destroy
      summary: Revoke all of a user's tokens and sessions, or one session's
      parameters:
      - in: query
        name: session
        schema:
          type: string
          minLength: 1
          maxLength: 255
        description: Ends only what was issued for this session.
      - in: path
        name: user_id
        schema:
          type: string
        required: true
      tags:
      - users
      security:
      - apiKey: []
      responses:
        '204':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `tokens`.
  /api/v1/users/bulk:
    post:
      operationId: users_bulk_create
      summary: Create or change many users, all or nothing
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      tags:
      - users
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BulkUsersRequest'
        required: true
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BulkResult'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `users`.
  /api/v1/webhooks:
    get:
      operationId: webhooks_list
      summary: List webhooks
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          minimum: 1
          default: 50
        description: Up to 100.
      tags:
      - webhooks
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WebhookPage'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `webhooks`.
    post:
      operationId: webhooks_create
      summary: Add a webhook
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      tags:
      - webhooks
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/WebhookRequest'
        required: true
      security:
      - apiKey: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WebhookWithSecret'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `webhooks`.
  /api/v1/webhooks/{webhook_id}:
    get:
      operationId: webhooks_retrieve
      summary: Read a webhook
      parameters:
      - in: path
        name: webhook_id
        schema:
          type: string
          format: uuid
        required: true
      tags:
      - webhooks
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Webhook'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `webhooks`.
    patch:
      operationId: webhooks_partial_update
      summary: Change, enable or disable a webhook
      parameters:
      - in: path
        name: webhook_id
        schema:
          type: string
          format: uuid
        required: true
      tags:
      - webhooks
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedWebhookRequest'
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Webhook'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `webhooks`.
    delete:
      operationId: webhooks_destroy
      summary: Delete a webhook and its log
      parameters:
      - in: path
        name: webhook_id
        schema:
          type: string
          format: uuid
        required: true
      tags:
      - webhooks
      security:
      - apiKey: []
      responses:
        '204':
          description: No response body
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `webhooks`.
  /api/v1/webhooks/{webhook_id}/calls:
    get:
      operationId: webhooks_calls_list
      summary: Read a webhook's log
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` of the page before.
      - in: query
        name: event
        schema:
          type: string
          minLength: 1
      - in: query
        name: limit
        schema:
          type: integer
          minimum: 1
          default: 50
        description: Up to 100.
      - in: query
        name: state
        schema:
          enum:
          - queued
          - sent
          - skipped
          - failed
          type: string
          minLength: 1
        description: |-
          * `queued` - queued
          * `sent` - sent
          * `skipped` - skipped
          * `failed` - failed
      - in: path
        name: webhook_id
        schema:
          type: string
          format: uuid
        required: true
      tags:
      - webhooks
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WebhookCallPage'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `webhooks`.
  /api/v1/webhooks/{webhook_id}/calls/{call_id}:
    get:
      operationId: webhooks_calls_retrieve
      summary: Read one call, with its payload
      parameters:
      - in: path
        name: call_id
        schema:
          type: string
          format: uuid
        required: true
      - in: path
        name: webhook_id
        schema:
          type: string
          format: uuid
        required: true
      tags:
      - webhooks
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WebhookCallWithPayload'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `webhooks`.
  /api/v1/webhooks/{webhook_id}/calls/{call_id}/replay:
    post:
      operationId: webhooks_calls_replay_create
      summary: Replay one call
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      - in: path
        name: call_id
        schema:
          type: string
          format: uuid
        required: true
      - in: path
        name: webhook_id
        schema:
          type: string
          format: uuid
        required: true
      tags:
      - webhooks
      security:
      - apiKey: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReplayedCalls'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `webhooks`.
  /api/v1/webhooks/{webhook_id}/replay:
    post:
      operationId: webhooks_replay_create
      summary: Replay a webhook's failed calls
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      - in: path
        name: webhook_id
        schema:
          type: string
          format: uuid
        required: true
      tags:
      - webhooks
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ReplayFailedRequest'
      security:
      - apiKey: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReplayedCalls'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `webhooks`.
  /api/v1/webhooks/{webhook_id}/rotate:
    post:
      operationId: webhooks_rotate_create
      summary: Give a webhook a new secret
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      - in: path
        name: webhook_id
        schema:
          type: string
          format: uuid
        required: true
      tags:
      - webhooks
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RotationRequest'
      security:
      - apiKey: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WebhookWithSecret'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `webhooks`.
  /api/v1/webhooks/{webhook_id}/test:
    post:
      operationId: webhooks_test_create
      summary: Send a webhook a test
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key and body returns the first success.
      - in: path
        name: webhook_id
        schema:
          type: string
          format: uuid
        required: true
      tags:
      - webhooks
      security:
      - apiKey: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WebhookCall'
          description: ''
        4XX:
          description: Refused. 429 has Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: Try again after Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
      description: An API key needs the scope `webhooks`.
components:
  schemas:
    Accepted:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        id:
          type: string
          format: uuid
      required:
      - id
    ActionTaken:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        id:
          type: string
        at:
          type: string
          format: date-time
      required:
      - at
      - id
    Appearance:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        locale:
          type: string
        direction:
          type: string
          description: ltr or rtl.
        words:
          type: object
          additionalProperties:
            type: string
          description: The operator's translations, by their English text.
        tenant:
          allOf:
          - $ref: '#/components/schemas/Branding'
          nullable: true
      required:
      - direction
      - locale
      - tenant
      - words
    AppendRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        offset:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
          description: How many code points come before this text.
        text:
          type: string
          default: ''
          maxLength: 100000
        done:
          type: boolean
          default: false
          description: Ends the stream after this text.
      required:
      - offset
    Appended:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        id:
          type: string
          format: uuid
        offset:
          type: integer
          description: Of the next append.
        stream:
          $ref: '#/components/schemas/StreamEnum'
      required:
      - id
      - offset
      - stream
    Attachment:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        id:
          type: string
          format: uuid
        name:
          type: string
        size:
          type: integer
        content_type:
          type: string
        is_image:
          type: boolean
        url:
          type: string
          description: A path on this server. It needs a member's token or cookie.
        thumbnail_url:
          type: string
          nullable: true
          description: Likewise. Null if it is no picture.
      required:
      - content_type
      - id
      - is_image
      - name
      - size
      - thumbnail_url
      - url
    Attempt:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        at:
          type: string
          format: date-time
        error:
          type: string
          nullable: true
        seconds:
          type: number
          format: double
      required:
      - at
      - error
      - seconds
    AudienceEnum:
      enum:
      - own
      - parent
      type: string
      description: |-
        * `own` - own
        * `parent` - parent
    BatchAccepted:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        ids:
          type: array
          items:
            type: string
            format: uuid
      required:
      - ids
    BatchEventRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        event:
          type: string
          minLength: 1
          maxLength: 100
        data:
          type: object
          additionalProperties: true
        ephemeral:
          type: boolean
          default: false
          description: 'Not stored and not numbered: only for those connected now.'
        origin:
          type: string
          nullable: true
          description: The `belfry.origin` of the page that caused it, whose listeners
            then do not get it.
          maxLength: 64
        room:
          type: string
          maxLength: 161
          pattern: ^[a-z][a-z0-9_]*:[^/]+$
      required:
      - event
      - room
    BatchRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        sends:
          type: array
          items:
            $ref: '#/components/schemas/NewSendRequest'
      required:
      - sends
    Blocked:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        id:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
        username:
          type: string
          description: This and the rest are left out for someone you do not know.
        display_name:
          type: string
        avatar_url:
          type: string
          nullable: true
      required:
      - id
    BlockedPage:
      type: object
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Blocked'
        next:
          type: string
          format: uri
          nullable: true
      required:
      - next
      - results
    Branding:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        id:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
          readOnly: true
        name:
          type: string
          maxLength: 100
          nullable: true
        logo_url:
          type: string
          maxLength: 2000
          description: A whole http(s) address.
          nullable: true
        accent:
          type: string
          pattern: ^(#([0-9a-fA-F]{3}){1,2})?$
          nullable: true
        link_base_url:
          type: string
          maxLength: 2000
          description: What relative links in push and email are joined to.
          nullable: true
      required:
      - id
    BulkResult:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        created:
          type: integer
        updated:
          type: integer
      required:
      - created
      - updated
    BulkUserRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        display_name:
          type: string
          nullable: true
          maxLength: 150
        timezone:
          type: string
          minLength: 1
        locale:
          type: string
          minLength: 1
          maxLength: 35
        id:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
        username:
          type: string
          minLength: 1
          description: Unique. For a new user it defaults to the id.
          maxLength: 150
        email:
          nullable: true
          oneOf:
          - type: string
            format: email
            maxLength: 254
          - type: string
            maxLength: 0
        avatar_url:
          type: string
          nullable: true
          maxLength: 2000
        phone:
          type: string
          nullable: true
          description: In E.164, such as +14155550123.
        is_active:
          type: boolean
        password:
          type: string
          writeOnly: true
          nullable: true
          minLength: 1
          description: Only for users who log in to Belfry's own site. Setting it
            ends their logins.
          maxLength: 1024
        data:
          type: object
          additionalProperties: true
          nullable: true
          description: Up to 4 KB, for templates and the backend. Its user never sees
            it.
      required:
      - id
    BulkUsersRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        users:
          type: array
          items:
            $ref: '#/components/schemas/BulkUserRequest'
          maxItems: 1000
      required:
      - users
    Category:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        key:
          type: string
          readOnly: true
        label:
          type: string
          maxLength: 100
          nullable: true
        translations:
          type: object
          additionalProperties:
            oneOf:
            - type: string
              minLength: 1
              maxLength: 100
            - type: object
              properties:
                label:
                  type: string
                  minLength: 1
                  maxLength: 100
              required:
              - label
              additionalProperties: false
          description: 'By language: a label, or an object that holds one.'
          nullable: true
      required:
      - key
    CategoryPage:
      type: object
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Category'
        next:
          type: string
          format: uri
          nullable: true
      required:
      - next
      - results
    CategoryRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        label:
          type: string
          maxLength: 100
          nullable: true
        translations:
          type: object
          additionalProperties:
            oneOf:
            - type: string
              minLength: 1
              maxLength: 100
            - type: object
              properties:
                label:
                  type: string
                  minLength: 1
                  maxLength: 100
              required:
              - label
              additionalProperties: false
          description: 'By language: a label, or an object that holds one.'
          nullable: true
    ChannelStatus:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        channel:
          type: string
          description: push or email or sms or slack
        reason:
          type: string
          description: Why nothing can be sent on it. Empty when something can.
        last:
          allOf:
          - $ref: '#/components/schemas/LastOutcome'
          nullable: true
      required:
      - channel
      - last
      - reason
    ChannelStatusPage:
      type: object
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/ChannelStatus'
        next:
          type: string
          format: uri
          nullable: true
      required:
      - next
      - results
    ChannelsEnum:
      enum:
      - in_app
      - push
      - email
      - sms
      - slack
      type: string
      description: |-
        * `in_app` - in_app
        * `push` - push
        * `email` - email
        * `sms` - sms
        * `slack` - slack
    Chat:
      type: object
      description: The optional fields are a member's own view, which an API key does
        not get.
      properties:
        id:
          type: string
          format: uuid
        room:
          type: string
        seq:
          type: integer
        kind:
          $ref: '#/components/schemas/KindEnum'
        title:
          type: string
        member_count:
          type: integer
        created_at:
          type: string
          format: date-time
        active_at:
          type: string
          format: date-time
        managed:
          type: boolean
        frozen:
          type: boolean
        data:
          type: object
          additionalProperties: true
          nullable: true
        tenant:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
          nullable: true
        key:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
          nullable: true
          description: Only an API key gets it.
        peer:
          allOf:
          - $ref: '#/components/schemas/Person'
          nullable: true
        people:
          type: array
          items:
            $ref: '#/components/schemas/Person'
          description: Up to three others, in an untitled group.
        archived:
          type: boolean
        role:
          $ref: '#/components/schemas/RoleEnum'
        muted:
          type: boolean
        is_request:
          type: boolean
          description: From a stranger, and not accepted.
        asked_by:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
          nullable: true
          description: 'In a request: the id of whoever made it.'
        read_seq:
          type: integer
        unread_count:
          type: integer
        last_message:
          allOf:
          - $ref: '#/components/schemas/Message'
          nullable: true
      required:
      - active_at
      - created_at
      - data
      - frozen
      - id
      - kind
      - managed
      - member_count
      - room
      - seq
      - tenant
      - title
    ChatMember:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        id:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
        username:
          type: string
        display_name:
          type: string
        avatar_url:
          type: string
          nullable: true
        blocked:
          type: boolean
          description: Only in chats, on someone whom the reader blocks.
        role:
          $ref: '#/components/schemas/RoleEnum'
        joined_at:
          type: string
          format: date-time
        delivered_seq:
          type: integer
        read_seq:
          type: integer
        online:
          type: boolean
        last_seen:
          type: string
          format: date-time
          nullable: true
      required:
      - avatar_url
      - delivered_seq
      - display_name
      - id
      - joined_at
      - last_seen
      - online
      - read_seq
      - role
      - username
    ChatMemberChanges:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        added:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 128
            pattern: ^[^/]+$
        removed:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 128
            pattern: ^[^/]+$
      required:
      - added
      - removed
    ChatMemberPage:
      type: object
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/ChatMember'
        next:
          type: string
          format: uri
          nullable: true
      required:
      - next
      - results
    ChatMembersRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        add:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 128
            pattern: ^[^/]+$
        remove:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 128
            pattern: ^[^/]+$
    ChatPage:
      type: object
      properties:
        seq:
          type: integer
          nullable: true
          description: Of the user's room. Null for an API key.
        unread_chats:
          type: integer
          nullable: true
          description: Chats with unread messages, muted and archived ones aside.
        results:
          type: array
          items:
            $ref: '#/components/schemas/Chat'
        next:
          type: string
          format: uri
          nullable: true
      required:
      - next
      - results
      - seq
      - unread_chats
    ChatReadRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        message_id:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
      required:
      - message_id
    ChoiceOrAllRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        ids:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 128
            pattern: ^[^/]+$
        groups:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 128
            pattern: ^[^/]+$
          description: The `group` of each whole group meant.
        state:
          allOf:
          - $ref: '#/components/schemas/StateEnum'
          description: |-
            With `groups`: the `state` of their members. By default visible; for unarchive, archived.

            * `visible` - visible
            * `held` - held
            * `snoozed` - snoozed
            * `archived` - archived
        all:
          type: boolean
        up_to_seq:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
          nullable: true
          description: 'With `all`: the `seq` of the list on screen.'
        tenant:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
          nullable: true
          description: 'With `all`: only this tenant''s, and its count.'
    ChoiceRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        ids:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 128
            pattern: ^[^/]+$
        groups:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 128
            pattern: ^[^/]+$
          description: The `group` of each whole group meant.
        state:
          allOf:
          - $ref: '#/components/schemas/StateEnum'
          description: |-
            With `groups`: the `state` of their members. By default visible; for unarchive, archived.

            * `visible` - visible
            * `held` - held
            * `snoozed` - snoozed
            * `archived` - archived
    Connection:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        id:
          type: string
        server:
          type: string
        user_id:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
        device:
          type: string
        platform:
          type: string
        connected_at:
          type: string
          format: date-time
        last_activity:
          type: string
          format: date-time
        rooms:
          type: array
          items:
            type: string
            maxLength: 161
            pattern: ^[a-z][a-z0-9_]*:[^/]+$
      required:
      - connected_at
      - device
      - id
      - last_activity
      - platform
      - rooms
      - server
      - user_id
    Connections:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        unanswered:
          type: array
          items:
            type: string
          description: Servers that did not answer in time.
        complete:
          type: boolean
          description: False if one did not, or if Redis is down and the others are
            unknown.
        total_connections:
          type: integer
        active_users:
          type: integer
        guests:
          type: integer
          description: Their sockets are in none of the other counts.
        max_guests:
          type: integer
          description: For each server.
        max_connections:
          type: integer
          description: For each server.
        max_connections_per_user:
          type: integer
        by_server:
          type: object
          additionalProperties:
            type: integer
        by_user:
          type: object
          additionalProperties:
            type: integer
      required:
      - active_users
      - by_server
      - by_user
      - complete
      - guests
      - max_connections
      - max_connections_per_user
      - max_guests
      - total_connections
      - unanswered
    ContextLine:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        author:
          allOf:
          - $ref: '#/components/schemas/Person'
          nullable: true
          description: Null once the reported author is erased.
        content:
          type: string
        written_at:
          type: string
          format: date-time
        is_earlier_version:
          type: boolean
      required:
      - author
      - content
      - is_earlier_version
      - written_at
    DefinitionChange:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        kind:
          type: string
          description: types or categories.
        key:
          type: string
        before:
          type: object
          additionalProperties: true
          nullable: true
        after:
          type: object
          additionalProperties: true
          nullable: true
      required:
      - after
      - before
      - key
      - kind
    DefinitionChanges:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        changes:
          type: array
          items:
            $ref: '#/components/schemas/DefinitionChange'
      required:
      - changes
    Definitions:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        types:
          type: object
          additionalProperties:
            type: object
            additionalProperties: true
          description: By key, the body of PUT /types/{key}.
        categories:
          type: object
          additionalProperties:
            type: object
            additionalProperties: true
          description: By key, the body of PUT /categories/{key}.
      required:
      - categories
      - types
    Delivery:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        user:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
        address:
          type: string
          description: In place of user, for a recipient who was named by it.
        id:
          type: string
        send:
          type: string
          format: uuid
          nullable: true
        notification:
          type: string
          format: uuid
          nullable: true
        type:
          type: string
        channel:
          type: string
        state:
          type: string
          description: skipped, held, stored, sent, delivered, acknowledged, failed
        reason:
          type: string
          nullable: true
        detail:
          type: string
          nullable: true
        not_sent:
          type: object
          additionalProperties:
            type: string
          description: 'On an in-app row: the other channels that have no row, each
            with its reason.'
        attempts:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
        created_at:
          type: string
          format: date-time
        updated_at:
          type: string
          format: date-time
      required:
      - attempts
      - channel
      - created_at
      - detail
      - id
      - not_sent
      - notification
      - reason
      - send
      - state
      - type
      - updated_at
    DeliveryPage:
      type: object
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Delivery'
        next:
          type: string
          format: uri
          nullable: true
      required:
      - next
      - results
    Device:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        id:
          type: string
          format: uuid
        transport:
          type: string
        token:
          type: string
        name:
          type: string
        created_at:
          type: string
          format: date-time
      required:
      - created_at
      - id
      - name
      - token
      - transport
    DevicePage:
      type: object
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Device'
        next:
          type: string
          format: uri
          nullable: true
      required:
      - next
      - results
    Disconnected:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        unanswered:
          type: array
          items:
            type: string
          description: Servers that did not answer in time.
        complete:
          type: boolean
          description: False if one did not, or if Redis is down and the others are
            unknown.
        disconnected:
          type: integer
      required:
      - complete
      - disconnected
      - unanswered
    DryRun:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        total:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
        created:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
        deduplicated:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
        skipped:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
        held:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
        online:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
        offline:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
        dry_run:
          type: boolean
        category:
          type: string
          nullable: true
        title:
          type: string
          nullable: true
        message:
          type: string
        delays:
          type: object
          additionalProperties:
            type: integer
            maximum: 9007199254740992
            minimum: 0
            format: int64
          description: The type's own, in seconds, by channel.
        not_configured:
          type: array
          items:
            type: string
          description: The type's channels for which this server has no provider.
        warnings:
          type: array
          items:
            type: string
          description: Links that alerts would leave out, and what to set.
        missing:
          type: array
          items:
            type: string
          description: The variables of the type's templates that have no value.
        results:
          type: array
          items:
            $ref: '#/components/schemas/Forecast'
        truncated:
          type: boolean
      required:
      - category
      - created
      - deduplicated
      - delays
      - dry_run
      - held
      - message
      - missing
      - not_configured
      - offline
      - online
      - results
      - skipped
      - title
      - total
      - truncated
      - warnings
    EmailFrequencyEnum:
      enum:
      - immediate
      - daily
      - weekly
      - never
      type: string
      description: |-
        * `immediate` - immediate
        * `daily` - daily
        * `weekly` - weekly
        * `never` - never
    Entity:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        type:
          type: string
          minLength: 1
          maxLength: 64
        id:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
        title:
          type: string
          maxLength: 500
        url:
          type: string
          maxLength: 2000
          description: http(s), relative, or with a scheme in BELFRY_LINK_SCHEMES.
      required:
      - id
      - type
    EntityKey:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        type:
          type: string
          maxLength: 64
        id:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
      required:
      - id
      - type
    EntityKeyRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        type:
          type: string
          minLength: 1
          maxLength: 64
        id:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
      required:
      - id
      - type
    EntityRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        type:
          type: string
          minLength: 1
          maxLength: 64
        id:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
        title:
          type: string
          maxLength: 500
        url:
          type: string
          maxLength: 2000
          description: http(s), relative, or with a scheme in BELFRY_LINK_SCHEMES.
      required:
      - id
      - type
    EnvelopeRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        from:
          type: string
          minLength: 1
          maxLength: 400
          description: As in ada@example.com, or Ada <ada@example.com>.
        reply_to:
          type: string
          minLength: 1
          maxLength: 400
          description: As in ada@example.com, or Ada <ada@example.com>.
        cc:
          type: array
          maxItems: 20
          items:
            type: string
            minLength: 1
            maxLength: 400
            description: As in ada@example.com, or Ada <ada@example.com>.
          description: Only for a send to a single recipient.
        bcc:
          type: array
          maxItems: 20
          items:
            type: string
            minLength: 1
            maxLength: 400
            description: As in ada@example.com, or Ada <ada@example.com>.
          description: Only for a send to a single recipient.
        headers:
          type: object
          additionalProperties:
            type: string
            minLength: 1
            maxLength: 900
        attachments:
          type: array
          maxItems: 20
          items:
            type: object
            properties:
              name:
                type: string
                minLength: 1
                maxLength: 200
              content_type:
                type: string
                example: application/pdf
              content:
                type: string
                description: In base64.
            required:
            - name
            - content_type
            - content
            additionalProperties: false
          description: 10 MB in all.
    Error:
      type: object
      properties:
        error:
          $ref: '#/components/schemas/ErrorDetail'
      required:
      - error
    ErrorDetail:
      type: object
      properties:
        code:
          type: string
        message:
          type: string
        fields:
          type: object
          additionalProperties:
            type: array
            items:
              type: string
      required:
      - code
      - message
    EventBatchRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        events:
          type: array
          items:
            $ref: '#/components/schemas/BatchEventRequest'
          maxItems: 1000
      required:
      - events
    EventsEnum:
      enum:
      - notification.created
      - notification.read
      - notification.action
      - message.sent
      - message.action
      - report.created
      - delivery.failed
      - user.online
      - user.offline
      type: string
      description: |-
        * `notification.created` - notification.created
        * `notification.read` - notification.read
        * `notification.action` - notification.action
        * `message.sent` - message.sent
        * `message.action` - message.action
        * `report.created` - report.created
        * `delivery.failed` - delivery.failed
        * `user.online` - user.online
        * `user.offline` - user.offline
    FileLink:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        url:
          type: string
          format: uri
        thumbnail_url:
          type: string
          format: uri
          nullable: true
          description: Null unless the file is a picture.
        expires_at:
          type: string
          format: date-time
      required:
      - expires_at
      - thumbnail_url
      - url
    Forecast:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        user:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
        address:
          type: string
          description: In place of user, for a recipient who was named by it.
        state:
          type: string
        reason:
          type: string
          nullable: true
        until:
          type: string
          format: date-time
          nullable: true
        channels:
          type: array
          items:
            type: string
      required:
      - channels
      - reason
      - state
      - until
    History:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Message'
        next:
          type: string
          format: uri
          nullable: true
          description: Older messages.
        previous:
          type: string
          format: uri
          nullable: true
          description: Newer messages.
        seq:
          type: integer
          description: Subscribe after it to keep the page up to date.
        limits:
          allOf:
          - $ref: '#/components/schemas/MessageLimits'
          description: Only a member gets it.
      required:
      - next
      - previous
      - results
      - seq
    KindEnum:
      enum:
      - direct
      - group
      type: string
      description: |-
        * `direct` - Direct
        * `group` - Group
    KnownType:
      type: object
      description: '`template` is null for a built-in type with its own wording.'
      properties:
        key:
          type: string
          readOnly: true
        priority:
          $ref: '#/components/schemas/PriorityEnum'
        channels:
          type: array
          items:
            $ref: '#/components/schemas/ChannelsEnum'
          maxItems: 10
        built_in:
          type: boolean
          readOnly: true
        revision:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
          readOnly: true
          description: It rises with each change.
        label:
          type: string
          maxLength: 100
          nullable: true
        template:
          type: string
          minLength: 1
          maxLength: 500
          description: 'Such as: {actor} shipped {data.order.id}'
          nullable: true
        title:
          type: string
          minLength: 1
          maxLength: 200
          description: A template too. A send's title wins.
          nullable: true
        grouped_template:
          type: object
          properties:
            zero:
              type: string
              minLength: 1
              maxLength: 500
            one:
              type: string
              minLength: 1
              maxLength: 500
            two:
              type: string
              minLength: 1
              maxLength: 500
            few:
              type: string
              minLength: 1
              maxLength: 500
            many:
              type: string
              minLength: 1
              maxLength: 500
            other:
              type: string
              minLength: 1
              maxLength: 500
          required:
          - other
          additionalProperties: false
          nullable: true
        email:
          type: object
          properties:
            subject:
              type: string
              maxLength: 500
            html:
              type: string
              maxLength: 200000
            text:
              type: string
              maxLength: 200000
            from:
              type: string
              minLength: 1
              maxLength: 400
              description: As in ada@example.com, or Ada <ada@example.com>.
            reply_to:
              type: string
              minLength: 1
              maxLength: 400
              description: As in ada@example.com, or Ada <ada@example.com>.
          required:
          - subject
          - html
          additionalProperties: false
          nullable: true
        translations:
          type: object
          additionalProperties:
            oneOf:
            - type: string
              minLength: 1
              maxLength: 500
            - type: object
              properties:
                label:
                  type: string
                  maxLength: 100
                template:
                  type: string
                  minLength: 1
                  maxLength: 500
                  description: 'Such as: {actor} shipped {data.order.id}'
                title:
                  type: string
                  minLength: 1
                  maxLength: 200
                  description: A template too. A send's title wins.
                grouped_template:
                  type: object
                  properties:
                    zero:
                      type: string
                      minLength: 1
                      maxLength: 500
                    one:
                      type: string
                      minLength: 1
                      maxLength: 500
                    two:
                      type: string
                      minLength: 1
                      maxLength: 500
                    few:
                      type: string
                      minLength: 1
                      maxLength: 500
                    many:
                      type: string
                      minLength: 1
                      maxLength: 500
                    other:
                      type: string
                      minLength: 1
                      maxLength: 500
                  required:
                  - other
                  additionalProperties: false
                email:
                  type: object
                  properties:
                    subject:
                      type: string
                      maxLength: 500
                    html:
                      type: string
                      maxLength: 200000
                    text:
                      type: string
                      maxLength: 200000
                    from:
                      type: string
                      minLength: 1
                      maxLength: 400
                      description: As in ada@example.com, or Ada <ada@example.com>.
                    reply_to:
                      type: string
                      minLength: 1
                      maxLength: 400
                      description: As in ada@example.com, or Ada <ada@example.com>.
                  required:
                  - subject
                  - html
                  additionalProperties: false
              additionalProperties: false
          description: 'By language: a template, or an object with other words too.'
          nullable: true
        category:
          type: string
          pattern: ^[a-z][a-z0-9_.-]{0,63}$
          description: People can choose for all the types of a category at once.
          nullable: true
        listed:
          type: boolean
          description: False leaves it off the settings pages.
          nullable: true
        digest:
          type: boolean
          description: Whether its email waits for the user's digest. By default it
            does, unless it has its own email.
          nullable: true
        grouped:
          type: boolean
          nullable: true
        required:
          type: boolean
          description: It goes at once on all its channels, whatever its user has
            chosen.
          nullable: true
        dedupe_window:
          type: integer
          minimum: 0
          maximum: 2678400
          description: Seconds; 0 for never.
          nullable: true
        delays:
          type: object
          additionalProperties:
            type: integer
            minimum: 0
            maximum: 2678400
          description: Seconds, by channel.
          nullable: true
        batch_window:
          type: integer
          minimum: 0
          maximum: 2678400
          description: Seconds in which those about one entity make one alert.
          nullable: true
        batch_key:
          type: string
          minLength: 1
          maxLength: 500
          description: 'What a batch is about, in place of the entity: {data.project}'
          nullable: true
        throttle:
          type: object
          properties:
            limit:
              type: integer
              minimum: 1
              maximum: 1000
            window:
              type: integer
              minimum: 1
              maximum: 2678400
            key:
              type: string
              minLength: 1
              maxLength: 500
              description: 'Each of its values has a limit of its own: {data.project}'
          required:
          - limit
          - window
          additionalProperties: false
          nullable: true
      required:
      - built_in
      - key
      - revision
      - template
    KnownTypePage:
      type: object
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/KnownType'
        next:
          type: string
          format: uri
          nullable: true
      required:
      - next
      - results
    LastOutcome:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        state:
          type: string
          description: queued, sent, skipped or failed.
        reason:
          type: string
        at:
          type: string
          format: date-time
      required:
      - at
      - reason
      - state
    Letter:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        subject:
          type: string
        html:
          type: string
        text:
          type: string
      required:
      - html
      - subject
      - text
    ListedLogin:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        id:
          type: string
        platform:
          type: string
          nullable: true
          description: 'Such as: Firefox, Linux'
        created_at:
          type: string
          format: date-time
        current:
          type: boolean
          description: It is the one that makes this call.
      required:
      - created_at
      - current
      - id
      - platform
    ListedLoginPage:
      type: object
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/ListedLogin'
        next:
          type: string
          format: uri
          nullable: true
      required:
      - next
      - results
    LoginRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        username:
          type: string
          minLength: 1
          maxLength: 254
        email:
          type: string
          minLength: 1
          maxLength: 254
        password:
          type: string
          minLength: 1
          maxLength: 1024
      required:
      - password
    LogoutRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        everywhere:
          type: boolean
          default: false
          description: Ends all of the user's logins, not only this one.
    Me:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        display_name:
          type: string
          nullable: true
          maxLength: 150
        timezone:
          type: string
        locale:
          type: string
          maxLength: 35
        id:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
          readOnly: true
        username:
          type: string
          description: Unique. For a new user it defaults to the id.
          maxLength: 150
        email:
          nullable: true
          oneOf:
          - type: string
            format: email
            maxLength: 254
          - type: string
            maxLength: 0
        avatar_url:
          type: string
          nullable: true
          maxLength: 2000
        phone:
          type: string
          nullable: true
          description: In E.164, such as +14155550123.
        is_active:
          type: boolean
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - created_at
      - id
    MemberChangesRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        add:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 128
            pattern: ^[^/]+$
          maxItems: 10000
        remove:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 128
            pattern: ^[^/]+$
          maxItems: 10000
    MembersChanged:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        added:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 128
            pattern: ^[^/]+$
        removed:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 128
            pattern: ^[^/]+$
        unknown:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 128
            pattern: ^[^/]+$
          description: Not added, because there is no such user.
      required:
      - added
      - removed
      - unknown
    Message:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        id:
          type: string
          format: uuid
        seq:
          type: integer
          description: Negative for imported history.
        sender:
          allOf:
          - $ref: '#/components/schemas/Person'
          nullable: true
          description: Null once erased.
        content:
          type: string
        deleted:
          type: boolean
        blocked:
          type: boolean
          description: The reader blocks its sender.
        chat_id:
          type: string
          format: uuid
        html:
          type: string
          description: The content as HTML that is safe to insert.
        data:
          type: object
          additionalProperties: true
          nullable: true
        actions:
          type: array
          maxItems: 3
          items:
            type: object
            properties:
              id:
                type: string
                pattern: ^[A-Za-z0-9_:-][A-Za-z0-9_.:-]{0,63}$
              label:
                type: string
                minLength: 1
                maxLength: 100
              url:
                type: string
                maxLength: 2000
                description: http(s), relative, or with a scheme in BELFRY_LINK_SCHEMES.
            required:
            - id
            - label
            additionalProperties: false
        action_taken:
          allOf:
          - $ref: '#/components/schemas/ActionTaken'
          nullable: true
          description: The reader's own choice.
        stream:
          nullable: true
          oneOf:
          - $ref: '#/components/schemas/StreamEnum'
          - $ref: '#/components/schemas/NullEnum'
        request_id:
          type: string
          nullable: true
        created_at:
          type: string
          format: date-time
        edited_at:
          type: string
          format: date-time
          nullable: true
        deleted_by:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
          nullable: true
        reply_to:
          allOf:
          - $ref: '#/components/schemas/Quote'
          nullable: true
        attachments:
          type: array
          items:
            $ref: '#/components/schemas/Attachment'
        reactions:
          type: array
          items:
            $ref: '#/components/schemas/Reaction'
        notice:
          allOf:
          - $ref: '#/components/schemas/Notice'
          description: Only on a notice, which is a line from nobody.
      required:
      - action_taken
      - actions
      - attachments
      - blocked
      - chat_id
      - content
      - created_at
      - data
      - deleted
      - deleted_by
      - edited_at
      - html
      - id
      - reactions
      - reply_to
      - request_id
      - sender
      - seq
      - stream
    MessageLimits:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        length:
          type: integer
          description: Of a message's text, in code points.
        files:
          type: integer
          description: Of one message.
        edit_seconds:
          type: number
          format: double
          description: How long its sender can edit a message.
        delete_seconds:
          type: number
          format: double
          description: How long its sender can delete it for everyone.
      required:
      - delete_seconds
      - edit_seconds
      - files
      - length
    MessagePage:
      type: object
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Message'
        next:
          type: string
          format: uri
          nullable: true
      required:
      - next
      - results
    Mute:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        target:
          type: string
          readOnly: true
        entity:
          allOf:
          - $ref: '#/components/schemas/EntityKey'
          nullable: true
        room:
          type: string
          maxLength: 161
          pattern: ^[a-z][a-z0-9_]*:[^/]+$
          nullable: true
        except_types:
          type: array
          items:
            type: string
            maxLength: 64
          nullable: true
          description: These types still arrive.
          maxItems: 100
        until:
          type: string
          format: date-time
          nullable: true
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - created_at
      - target
    MutePage:
      type: object
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Mute'
        next:
          type: string
          format: uri
          nullable: true
      required:
      - next
      - results
    MuteRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        entity:
          allOf:
          - $ref: '#/components/schemas/EntityKeyRequest'
          nullable: true
        room:
          type: string
          maxLength: 161
          pattern: ^[a-z][a-z0-9_]*:[^/]+$
          nullable: true
        except_types:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 64
          nullable: true
          description: These types still arrive.
          maxItems: 100
        until:
          type: string
          format: date-time
          nullable: true
    NewChatRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        members:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 128
            pattern: ^[^/]+$
          description: One other member and no title is the pair's direct chat.
        title:
          type: string
          nullable: true
          default: ''
        creator:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
          description: 'With an API key: a group''s owner. By default the first member.'
        managed:
          type: boolean
          description: 'With an API key: no owner, and only a key changes members
            and title. It is the default with a `key` and no `creator`.'
        key:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
          nullable: true
          description: 'With an API key: your own id. The same key returns the same
            chat.'
        tenant:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
          nullable: true
          description: 'With an API key: its alerts take this tenant''s branding.'
        data:
          type: object
          additionalProperties: true
          nullable: true
          description: 'With an API key: for the members to see.'
      required:
      - members
    NewDeviceRequest:
      type: object
      description: An app's `transport` and `token`, or a browser's PushSubscription
        as `toJSON()` gives it.
      properties:
        transport:
          type: string
          minLength: 1
          default: webpush
          description: webpush, fcm, apns, expo, slack, or your own.
          maxLength: 32
        token:
          type: string
          minLength: 1
          maxLength: 4096
        endpoint:
          type: string
          minLength: 1
          description: Web Push's name for the token.
          maxLength: 4096
        keys:
          type: object
          additionalProperties:
            type: string
            minLength: 1
            maxLength: 1024
        expirationTime:
          type: number
          format: double
          nullable: true
          description: Ignored.
        name:
          type: string
          default: ''
          maxLength: 100
    NewMessageRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        content:
          type: string
          default: ''
          description: Light Markdown.
        request_id:
          type: string
          nullable: true
          description: A repeat returns the first message, and other text is 409.
          maxLength: 128
        reply_to:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
          nullable: true
          description: The id of the message to quote.
        attachments:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 128
            pattern: ^[^/]+$
          description: The ids of uploaded files.
        sender:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
          description: 'With an API key: the member on whose behalf it posts.'
        data:
          type: object
          additionalProperties: true
          nullable: true
          description: Your own, such as a card. Up to 4 KB.
        actions:
          type: array
          maxItems: 3
          items:
            type: object
            properties:
              id:
                type: string
                pattern: ^[A-Za-z0-9_:-][A-Za-z0-9_.:-]{0,63}$
              label:
                type: string
                minLength: 1
                maxLength: 100
              url:
                type: string
                maxLength: 2000
                description: http(s), relative, or with a scheme in BELFRY_LINK_SCHEMES.
            required:
            - id
            - label
            additionalProperties: false
          nullable: true
          description: 'With an API key: its buttons.'
        streaming:
          type: boolean
          default: false
          description: 'With an API key: appends bring the rest of its text.'
    NewNoticeRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        content:
          type: string
          description: Plain text.
      required:
      - content
    NewReportRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        entity:
          allOf:
          - $ref: '#/components/schemas/EntityKeyRequest'
          description: A `message` must be one that you can see.
        reason:
          $ref: '#/components/schemas/ReasonEnum'
        comment:
          type: string
          nullable: true
          default: ''
          maxLength: 2000
      required:
      - entity
      - reason
    NewScheduleRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        send:
          $ref: '#/components/schemas/ScheduledSendRequest'
        start:
          type: string
          example: '2030-01-07T09:00:00'
          description: A local date and time, without an offset.
        timezone:
          type: string
          example: Europe/Berlin
          description: A time zone, or "recipient" for each person's own.
        rule:
          type: string
          minLength: 1
          maxLength: 500
          description: An RFC 5545 RRULE, hourly at most, such as FREQ=WEEKLY;BYDAY=MO.
            Without one, it is sent once.
        dry_run:
          type: boolean
          description: Answers what would happen, and stores nothing.
      required:
      - send
      - start
      - timezone
    NewSendRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        type:
          type: string
          minLength: 1
          maxLength: 64
          description: One of GET /types.
        actor:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
        entity:
          $ref: '#/components/schemas/EntityRequest'
        message:
          type: string
          description: Required for system. For other types it replaces the wording.
        data:
          type: object
          additionalProperties: true
        title:
          type: string
          maxLength: 200
        image_url:
          type: string
          maxLength: 2000
          description: http(s), or relative.
        actions:
          type: array
          maxItems: 3
          items:
            type: object
            properties:
              id:
                type: string
                pattern: ^[A-Za-z0-9_:-][A-Za-z0-9_.:-]{0,63}$
              label:
                type: string
                minLength: 1
                maxLength: 100
              url:
                type: string
                maxLength: 2000
                description: http(s), relative, or with a scheme in BELFRY_LINK_SCHEMES.
            required:
            - id
            - label
            additionalProperties: false
        push_data:
          type: object
          additionalProperties: true
          description: Reaches the app in a push's data. At most 1024 bytes.
        within:
          type: string
          maxLength: 161
          pattern: ^[a-z][a-z0-9_]*:[^/]+$
          description: Only those who may see this room get the notification, or keep
            it.
        tenant:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
          description: Your id for a workspace.
        urgent:
          type: boolean
          description: It then passes quiet hours and a pause.
        send_at:
          type: string
          format: date-time
        expires_at:
          type: string
          format: date-time
          description: It is retracted then, and what it said is removed.
        email:
          $ref: '#/components/schemas/EnvelopeRequest'
        dedupe_key:
          type: string
          maxLength: 255
        cancel_key:
          type: string
          maxLength: 255
          description: What a later retraction can name.
        dry_run:
          type: boolean
          description: Answers what would happen, and stores nothing.
        recipients:
          type: array
          items:
            oneOf:
            - type: string
              minLength: 1
              maxLength: 128
              pattern: ^[^/]+$
            - $ref: '#/components/schemas/BulkUserRequest'
            - type: object
              properties:
                email:
                  type: string
                  format: email
                  maxLength: 254
                locale:
                  type: string
                  maxLength: 35
                timezone:
                  type: string
                  maxLength: 64
              required:
              - email
              additionalProperties: false
          description: Ids, users to store, or addresses. Give exactly one of recipients,
            room and everyone.
        room:
          type: string
          maxLength: 161
          pattern: ^[a-z][a-z0-9_]*:[^/]+$
          description: Its members. Unless it is public, the send is also `within`
            it.
        outlives_access:
          type: boolean
          description: Those who lose access to `room` keep the notification.
        everyone:
          type: boolean
        except:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 128
            pattern: ^[^/]+$
          maxItems: 10000
          description: Users to leave out of the audience.
      required:
      - type
    NewTokensRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        session:
          type: string
          minLength: 1
          description: Your own name for the user's login, by which you can end these
            tokens and their push.
          maxLength: 255
    Notice:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        kind:
          $ref: '#/components/schemas/NoticeKindEnum'
        actor:
          allOf:
          - $ref: '#/components/schemas/Person'
          nullable: true
        users:
          type: array
          items:
            $ref: '#/components/schemas/Person'
          description: Up to three of those concerned.
        count:
          type: integer
          description: Of all those concerned.
        title:
          type: string
          nullable: true
      required:
      - actor
      - count
      - kind
      - title
      - users
    NoticeKindEnum:
      enum:
      - custom
      - added
      - removed
      - left
      - renamed
      - created
      - owner
      - demoted
      type: string
      description: |-
        * `custom` - Custom
        * `added` - Added
        * `removed` - Removed
        * `left` - Left
        * `renamed` - Renamed
        * `created` - Created
        * `owner` - Owner
        * `demoted` - Demoted
    Notification:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        id:
          type: string
          format: uuid
        type:
          type: string
        category:
          type: string
          nullable: true
          description: The one that its type has today.
        actor:
          allOf:
          - $ref: '#/components/schemas/Person'
          nullable: true
        entity:
          allOf:
          - $ref: '#/components/schemas/Entity'
          nullable: true
        message:
          type: string
          description: Plain text, in the reader's language.
        url:
          type: string
          nullable: true
        action_taken:
          allOf:
          - $ref: '#/components/schemas/ActionTaken'
          nullable: true
        read:
          type: boolean
        read_at:
          type: string
          format: date-time
          nullable: true
        seen:
          type: boolean
        state:
          type: string
          description: visible, held, snoozed or archived; unlisted if in-app was
            off for it.
        until:
          type: string
          format: date-time
          nullable: true
          description: When its hold or snooze ends.
        group:
          type: string
          format: uuid
          nullable: true
        seq:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
          description: Of the event that made it visible, or 0.
        created_at:
          type: string
          format: date-time
        visible_at:
          type: string
          format: date-time
        count:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
          description: 'In the grouped view: how many it stands for.'
        unread:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
        actors:
          type: array
          items:
            $ref: '#/components/schemas/Person'
        actor_count:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
        data:
          type: object
          additionalProperties: true
        title:
          type: string
          maxLength: 200
          nullable: true
        image_url:
          type: string
          maxLength: 2000
          description: http(s), or relative.
          nullable: true
        actions:
          type: array
          maxItems: 3
          items:
            type: object
            properties:
              id:
                type: string
                pattern: ^[A-Za-z0-9_:-][A-Za-z0-9_.:-]{0,63}$
              label:
                type: string
                minLength: 1
                maxLength: 100
              url:
                type: string
                maxLength: 2000
                description: http(s), relative, or with a scheme in BELFRY_LINK_SCHEMES.
            required:
            - id
            - label
            additionalProperties: false
        push_data:
          type: object
          additionalProperties: true
          description: Reaches the app in a push's data. At most 1024 bytes.
          nullable: true
        within:
          type: string
          maxLength: 161
          pattern: ^[a-z][a-z0-9_]*:[^/]+$
          description: Only those who may see this room get the notification, or keep
            it.
          nullable: true
        tenant:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
          description: Your id for a workspace.
          nullable: true
      required:
      - action_taken
      - actions
      - actor
      - category
      - created_at
      - data
      - entity
      - group
      - id
      - image_url
      - message
      - push_data
      - read
      - read_at
      - seen
      - seq
      - state
      - tenant
      - title
      - type
      - until
      - url
      - visible_at
      - within
    NotificationPage:
      type: object
      properties:
        unread_count:
          type: integer
        seq:
          type: integer
        results:
          type: array
          items:
            $ref: '#/components/schemas/Notification'
        next:
          type: string
          format: uri
          nullable: true
      required:
      - next
      - results
      - seq
      - unread_count
    NullEnum:
      enum:
      - null
    OutcomeEnum:
      enum:
      - dismissed
      - removed
      - suspended
      type: string
      description: |-
        * `dismissed` - dismissed
        * `removed` - removed
        * `suspended` - suspended
    PatchedChatChangeRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        title:
          type: string
        muted:
          type: boolean
        archived:
          type: boolean
          description: Takes it off your list, until a message comes.
        frozen:
          type: boolean
          description: 'With an API key: members can read, and change nothing.'
        data:
          type: object
          additionalProperties: true
          nullable: true
          description: With an API key. It replaces the earlier one.
    PatchedMessageChangeRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        content:
          type: string
    PatchedNewDefinitionsRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        types:
          type: object
          additionalProperties:
            type: object
            additionalProperties: true
            nullable: true
          description: By key, the body of PUT /types/{key}. Null deletes one.
        categories:
          type: object
          additionalProperties:
            type: object
            additionalProperties: true
            nullable: true
          description: By key, the body of PUT /categories/{key}. Null deletes one.
        dry_run:
          type: boolean
          description: Answers what would change, and stores nothing.
    PatchedPreferencesRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        muted_types:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 64
          nullable: true
          description: With a tenant, null follows the user's own list again.
          maxItems: 2000
        in_app_enabled:
          type: boolean
        channels:
          type: object
          additionalProperties:
            type: object
            additionalProperties:
              type: boolean
              nullable: true
          description: 'As in {"like": {"push": true}}. Cells left out stay, and null
            restores the default.'
        categories:
          type: object
          additionalProperties:
            type: object
            additionalProperties:
              type: boolean
              nullable: true
          description: Shaped like `channels`. A choice for a type wins over one for
            its category.
        quiet_hours_start:
          type: string
          pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
          example: '22:00'
          nullable: true
        quiet_hours_end:
          type: string
          pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
          example: '22:00'
          nullable: true
        paused_until:
          type: string
          format: date-time
          nullable: true
        timezone:
          type: string
          minLength: 1
        email_frequency:
          $ref: '#/components/schemas/EmailFrequencyEnum'
        digest_time:
          type: string
          pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
          example: '22:00'
        digest_weekday:
          type: integer
          maximum: 6
          minimum: 0
          description: 0 is Monday.
        push_content:
          type: boolean
        sound:
          type: boolean
        read_receipts:
          type: boolean
        strangers:
          allOf:
          - $ref: '#/components/schemas/StrangersEnum'
          description: |-
            What becomes of a chat that a stranger starts.

            * `allow` - allow
            * `request` - request
            * `refuse` - refuse
        show_presence:
          type: boolean
    PatchedProfileRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        display_name:
          type: string
          nullable: true
          maxLength: 150
        timezone:
          type: string
          minLength: 1
        locale:
          type: string
          minLength: 1
          maxLength: 35
    PatchedPusherAppRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        id:
          type: string
          minLength: 1
          description: Give it to keep an existing app's id.
          pattern: ^[0-9]{1,20}$
        name:
          type: string
          minLength: 1
          maxLength: 100
        key:
          type: string
          minLength: 1
          description: Clients connect with it.
          pattern: ^[-A-Za-z0-9_.]{1,128}$
        secret:
          type: string
          writeOnly: true
          minLength: 1
          description: Your backend signs with it. A new key or secret closes the
            app's sockets.
          pattern: ^[!-~]{1,128}$
        client_events:
          type: boolean
          description: Whether subscribers may send `client-` events.
        history:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
          description: Seconds for which missed events can be recovered. 0 for none.
        origins:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 255
          description: The origins whose pages may connect, such as `https://example.com`.
            Empty for any.
          maxItems: 100
        webhook_url:
          type: string
          nullable: true
          maxLength: 2000
        max_event_bytes:
          type: integer
          maximum: 102400
          minimum: 1
    PatchedRoleRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        role:
          $ref: '#/components/schemas/RoleEnum'
    PatchedWebhookRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        url:
          type: string
          minLength: 1
          maxLength: 2000
        events:
          type: array
          items:
            $ref: '#/components/schemas/EventsEnum'
          nullable: true
          description: Null for all, later ones included, except `message.*` and `report.created`.
          maxItems: 100
        description:
          type: string
          maxLength: 200
        enabled:
          type: boolean
    Person:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        id:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
        username:
          type: string
        display_name:
          type: string
        avatar_url:
          type: string
          nullable: true
        blocked:
          type: boolean
          description: Only in chats, on someone whom the reader blocks.
      required:
      - avatar_url
      - display_name
      - id
      - username
    PersonPage:
      type: object
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Person'
        next:
          type: string
          format: uri
          nullable: true
      required:
      - next
      - results
    Preferences:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        muted_types:
          type: array
          items:
            type: string
            maxLength: 64
          nullable: true
          description: With a tenant, null follows the user's own list again.
          maxItems: 2000
        required_types:
          type: array
          items:
            type: string
          readOnly: true
          description: These go whatever is chosen for them.
        in_app_enabled:
          type: boolean
        channels:
          type: object
          additionalProperties:
            type: object
            additionalProperties:
              type: boolean
              nullable: true
          description: 'As in {"like": {"push": true}}. Cells left out stay, and null
            restores the default.'
        categories:
          type: object
          additionalProperties:
            type: object
            additionalProperties:
              type: boolean
              nullable: true
          description: Shaped like `channels`. A choice for a type wins over one for
            its category.
        quiet_hours_start:
          type: string
          pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
          example: '22:00'
          nullable: true
        quiet_hours_end:
          type: string
          pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
          example: '22:00'
          nullable: true
        paused_until:
          type: string
          format: date-time
          nullable: true
        timezone:
          type: string
        email_frequency:
          $ref: '#/components/schemas/EmailFrequencyEnum'
        digest_time:
          type: string
          pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
          example: '22:00'
        digest_weekday:
          type: integer
          maximum: 6
          minimum: 0
          description: 0 is Monday.
        push_content:
          type: boolean
        sound:
          type: boolean
        read_receipts:
          type: boolean
        strangers:
          allOf:
          - $ref: '#/components/schemas/StrangersEnum'
          description: |-
            What becomes of a chat that a stranger starts.

            * `allow` - allow
            * `request` - request
            * `refuse` - refuse
        show_presence:
          type: boolean
      required:
      - categories
      - channels
      - digest_time
      - digest_weekday
      - email_frequency
      - in_app_enabled
      - muted_types
      - paused_until
      - push_content
      - quiet_hours_end
      - quiet_hours_start
      - read_receipts
      - required_types
      - show_presence
      - sound
      - strangers
      - timezone
    Presence:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        user_id:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
        online:
          type: boolean
        last_seen:
          type: string
          format: date-time
          nullable: true
      required:
      - last_seen
      - online
      - user_id
    PresencePage:
      type: object
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Presence'
        next:
          type: string
          format: uri
          nullable: true
      required:
      - next
      - results
    Preview:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        title:
          type: string
          nullable: true
        message:
          type: string
        email:
          $ref: '#/components/schemas/Letter'
        missing:
          type: array
          items:
            type: string
          description: The variables of the type's templates that have no value.
      required:
      - email
      - message
      - missing
      - title
    PriorityEnum:
      enum:
      - critical
      - high
      - normal
      - low
      type: string
      description: |-
        * `critical` - critical
        * `high` - high
        * `normal` - normal
        * `low` - low
    Published:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        seq:
          type: integer
          nullable: true
      required:
      - seq
    PublishedBatch:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        seqs:
          type: array
          items:
            type: integer
            nullable: true
          description: In the order of the events. An ephemeral event has null.
      required:
      - seqs
    PushKey:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        public_key:
          type: string
          description: The `applicationServerKey` to subscribe with.
      required:
      - public_key
    PusherApp:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        id:
          type: string
          description: Give it to keep an existing app's id.
          pattern: ^[0-9]{1,20}$
        name:
          type: string
          maxLength: 100
        key:
          type: string
          description: Clients connect with it.
          pattern: ^[-A-Za-z0-9_.]{1,128}$
        client_events:
          type: boolean
          description: Whether subscribers may send `client-` events.
        history:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
          description: Seconds for which missed events can be recovered. 0 for none.
        origins:
          type: array
          items:
            type: string
            maxLength: 255
          description: The origins whose pages may connect, such as `https://example.com`.
            Empty for any.
          maxItems: 100
        webhook_url:
          type: string
          nullable: true
          maxLength: 2000
        max_event_bytes:
          type: integer
          maximum: 102400
          minimum: 1
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - created_at
      - name
    PusherAppPage:
      type: object
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/PusherApp'
        next:
          type: string
          format: uri
          nullable: true
      required:
      - next
      - results
    PusherAppRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        id:
          type: string
          minLength: 1
          description: Give it to keep an existing app's id.
          pattern: ^[0-9]{1,20}$
        name:
          type: string
          minLength: 1
          maxLength: 100
        key:
          type: string
          minLength: 1
          description: Clients connect with it.
          pattern: ^[-A-Za-z0-9_.]{1,128}$
        secret:
          type: string
          writeOnly: true
          minLength: 1
          description: Your backend signs with it. A new key or secret closes the
            app's sockets.
          pattern: ^[!-~]{1,128}$
        client_events:
          type: boolean
          description: Whether subscribers may send `client-` events.
        history:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
          description: Seconds for which missed events can be recovered. 0 for none.
        origins:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 255
          description: The origins whose pages may connect, such as `https://example.com`.
            Empty for any.
          maxItems: 100
        webhook_url:
          type: string
          nullable: true
          maxLength: 2000
        max_event_bytes:
          type: integer
          maximum: 102400
          minimum: 1
      required:
      - name
    PusherAppWithSecret:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        id:
          type: string
          readOnly: true
        name:
          type: string
          maxLength: 100
        key:
          type: string
          readOnly: true
        secret:
          type: string
          readOnly: true
          description: It is not shown again.
        client_events:
          type: boolean
          description: Whether subscribers may send `client-` events.
        history:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
          description: Seconds for which missed events can be recovered. 0 for none.
        origins:
          type: array
          items:
            type: string
            maxLength: 255
          description: The origins whose pages may connect, such as `https://example.com`.
            Empty for any.
          maxItems: 100
        webhook_url:
          type: string
          nullable: true
          maxLength: 2000
        max_event_bytes:
          type: integer
          maximum: 102400
          minimum: 1
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - created_at
      - id
      - key
      - name
      - secret
    Quote:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        id:
          type: string
          format: uuid
        seq:
          type: integer
          description: Negative for imported history.
        sender:
          allOf:
          - $ref: '#/components/schemas/Person'
          nullable: true
          description: Null once erased.
        content:
          type: string
        deleted:
          type: boolean
        blocked:
          type: boolean
          description: The reader blocks its sender.
      required:
      - blocked
      - content
      - deleted
      - id
      - sender
      - seq
    Reaction:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        emoji:
          type: string
        user_ids:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 128
            pattern: ^[^/]+$
      required:
      - emoji
      - user_ids
    ReasonEnum:
      enum:
      - spam
      - abuse
      - other
      type: string
      description: |-
        * `spam` - spam
        * `abuse` - abuse
        * `other` - other
    RefreshRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        refresh:
          type: string
          minLength: 1
      required:
      - refresh
    RenewalRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        old_endpoint:
          type: string
          minLength: 1
          maxLength: 4096
        old_auth:
          type: string
          minLength: 1
          description: The old subscription's `keys.auth`.
          maxLength: 1024
        endpoint:
          type: string
          minLength: 1
          maxLength: 4096
        keys:
          type: object
          additionalProperties:
            type: string
            minLength: 1
            maxLength: 1024
      required:
      - endpoint
      - keys
      - old_auth
      - old_endpoint
    ReplayFailedRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        since:
          type: string
          format: date-time
    ReplayedCalls:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        replayed:
          type: integer
      required:
      - replayed
    Report:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        id:
          type: string
          format: uuid
        reporter:
          allOf:
          - $ref: '#/components/schemas/Person'
          nullable: true
          description: Null once erased.
        entity:
          $ref: '#/components/schemas/ReportedEntity'
        reason:
          $ref: '#/components/schemas/ReasonEnum'
        comment:
          type: string
        author:
          allOf:
          - $ref: '#/components/schemas/Person'
          nullable: true
        content:
          type: string
          nullable: true
          description: The text when it was reported. Null if Belfry had none.
        context:
          type: array
          items:
            $ref: '#/components/schemas/ContextLine'
        attachments:
          type: array
          items:
            $ref: '#/components/schemas/ReportedFile'
        state:
          type: string
          description: '`open` or `resolved`.'
        outcome:
          nullable: true
          oneOf:
          - $ref: '#/components/schemas/OutcomeEnum'
          - $ref: '#/components/schemas/NullEnum'
        note:
          type: string
        created_at:
          type: string
          format: date-time
        resolved_at:
          type: string
          format: date-time
          nullable: true
      required:
      - attachments
      - author
      - comment
      - content
      - context
      - created_at
      - entity
      - id
      - note
      - outcome
      - reason
      - reporter
      - resolved_at
      - state
    ReportId:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        id:
          type: string
          format: uuid
      required:
      - id
    ReportPage:
      type: object
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Report'
        next:
          type: string
          format: uri
          nullable: true
      required:
      - next
      - results
    ReportedEntity:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        type:
          type: string
        id:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
          nullable: true
          description: Null for an erased user.
      required:
      - id
      - type
    ReportedFile:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        name:
          type: string
        size:
          type: integer
        content_type:
          type: string
        url:
          type: string
          description: A path on this server. It needs the API key.
      required:
      - content_type
      - name
      - size
      - url
    ResolutionRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        outcome:
          $ref: '#/components/schemas/OutcomeEnum'
        note:
          type: string
          nullable: true
          default: ''
          maxLength: 2000
      required:
      - outcome
    RetractionRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        entity:
          $ref: '#/components/schemas/EntityRequest'
        cancel_key:
          type: string
          minLength: 1
          maxLength: 255
          description: Give this or entity.
        type:
          type: string
          minLength: 1
          maxLength: 64
        actor:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
        recipients:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 128
            pattern: ^[^/]+$
          maxItems: 1000
          description: Takes it back only from these users.
    Revision:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        content:
          type: string
        written_at:
          type: string
          format: date-time
      required:
      - content
      - written_at
    RevisionPage:
      type: object
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Revision'
        next:
          type: string
          format: uri
          nullable: true
      required:
      - next
      - results
    RoleEnum:
      enum:
      - owner
      - member
      type: string
      description: |-
        * `owner` - Owner
        * `member` - Member
    Room:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        viewers:
          type: boolean
          default: false
          description: Subscribers see who else is subscribed.
        client_events:
          type: boolean
          default: false
          description: Subscribed users may publish ephemeral events.
        name:
          type: string
          maxLength: 161
          pattern: ^[a-z][a-z0-9_]*:[^/]+$
          readOnly: true
        visibility:
          nullable: true
          oneOf:
          - $ref: '#/components/schemas/VisibilityEnum'
          - $ref: '#/components/schemas/NullEnum'
        parent:
          type: string
          maxLength: 161
          pattern: ^[a-z][a-z0-9_]*:[^/]+$
          nullable: true
        audience:
          nullable: true
          description: |-
            A send reaches the room's members. With `parent`, it goes to the parent if it has none.

            * `own` - own
            * `parent` - parent
          oneOf:
          - $ref: '#/components/schemas/AudienceEnum'
          - $ref: '#/components/schemas/NullEnum'
        seq:
          type: integer
          readOnly: true
        member_count:
          type: integer
          readOnly: true
      required:
      - member_count
      - name
      - seq
    RoomEventRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        event:
          type: string
          minLength: 1
          maxLength: 100
        data:
          type: object
          additionalProperties: true
        ephemeral:
          type: boolean
          default: false
          description: 'Not stored and not numbered: only for those connected now.'
        origin:
          type: string
          nullable: true
          description: The `belfry.origin` of the page that caused it, whose listeners
            then do not get it.
          maxLength: 64
      required:
      - event
    RoomKind:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        viewers:
          type: boolean
          default: false
          description: Subscribers see who else is subscribed.
        client_events:
          type: boolean
          default: false
          description: Subscribed users may publish ephemeral events.
        kind:
          type: string
          readOnly: true
        visibility:
          $ref: '#/components/schemas/VisibilityEnum'
      required:
      - kind
      - visibility
    RoomKindPage:
      type: object
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/RoomKind'
        next:
          type: string
          format: uri
          nullable: true
      required:
      - next
      - results
    RoomKindRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        viewers:
          type: boolean
          default: false
          description: Subscribers see who else is subscribed.
        client_events:
          type: boolean
          default: false
          description: Subscribed users may publish ephemeral events.
        visibility:
          $ref: '#/components/schemas/VisibilityEnum'
      required:
      - visibility
    RoomPage:
      type: object
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Room'
        next:
          type: string
          format: uri
          nullable: true
      required:
      - next
      - results
    RoomRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        viewers:
          type: boolean
          default: false
          description: Subscribers see who else is subscribed.
        client_events:
          type: boolean
          default: false
          description: Subscribed users may publish ephemeral events.
        visibility:
          nullable: true
          oneOf:
          - $ref: '#/components/schemas/VisibilityEnum'
          - $ref: '#/components/schemas/NullEnum'
        parent:
          type: string
          maxLength: 161
          pattern: ^[a-z][a-z0-9_]*:[^/]+$
          nullable: true
        audience:
          nullable: true
          description: |-
            A send reaches the room's members. With `parent`, it goes to the parent if it has none.

            * `own` - own
            * `parent` - parent
          oneOf:
          - $ref: '#/components/schemas/AudienceEnum'
          - $ref: '#/components/schemas/NullEnum'
    RotationRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        overlap:
          type: integer
          maximum: 2592000
          minimum: 0
          description: Seconds for which the old one signs too.
    Schedule:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        key:
          type: string
        send:
          type: object
          additionalProperties: true
        start:
          type: string
        timezone:
          type: string
        rule:
          type: string
          nullable: true
        next:
          type: array
          items:
            type: string
          description: The coming five local times. It is empty once the schedule
            has ended.
        error:
          type: string
          nullable: true
          description: Why its latest send was refused.
        created_at:
          type: string
          format: date-time
        dry_run:
          allOf:
          - $ref: '#/components/schemas/DryRun'
          description: 'If one was asked for: what its send would do.'
      required:
      - created_at
      - error
      - key
      - next
      - rule
      - send
      - start
      - timezone
    SchedulePage:
      type: object
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Schedule'
        next:
          type: string
          format: uri
          nullable: true
      required:
      - next
      - results
    ScheduledSendRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        type:
          type: string
          minLength: 1
          maxLength: 64
          description: One of GET /types.
        actor:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
        entity:
          $ref: '#/components/schemas/EntityRequest'
        message:
          type: string
          description: Required for system. For other types it replaces the wording.
        data:
          type: object
          additionalProperties: true
        title:
          type: string
          maxLength: 200
        image_url:
          type: string
          maxLength: 2000
          description: http(s), or relative.
        actions:
          type: array
          maxItems: 3
          items:
            type: object
            properties:
              id:
                type: string
                pattern: ^[A-Za-z0-9_:-][A-Za-z0-9_.:-]{0,63}$
              label:
                type: string
                minLength: 1
                maxLength: 100
              url:
                type: string
                maxLength: 2000
                description: http(s), relative, or with a scheme in BELFRY_LINK_SCHEMES.
            required:
            - id
            - label
            additionalProperties: false
        push_data:
          type: object
          additionalProperties: true
          description: Reaches the app in a push's data. At most 1024 bytes.
        within:
          type: string
          maxLength: 161
          pattern: ^[a-z][a-z0-9_]*:[^/]+$
          description: Only those who may see this room get the notification, or keep
            it.
        tenant:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
          description: Your id for a workspace.
        urgent:
          type: boolean
          description: It then passes quiet hours and a pause.
        email:
          $ref: '#/components/schemas/EnvelopeRequest'
        dedupe_key:
          type: string
          maxLength: 255
        cancel_key:
          type: string
          maxLength: 255
          description: What a later retraction can name.
        recipients:
          type: array
          items:
            oneOf:
            - type: string
              minLength: 1
              maxLength: 128
              pattern: ^[^/]+$
            - $ref: '#/components/schemas/BulkUserRequest'
            - type: object
              properties:
                email:
                  type: string
                  format: email
                  maxLength: 254
                locale:
                  type: string
                  maxLength: 35
                timezone:
                  type: string
                  maxLength: 64
              required:
              - email
              additionalProperties: false
          description: Ids, users to store, or addresses. Give exactly one of recipients,
            room and everyone.
        room:
          type: string
          maxLength: 161
          pattern: ^[a-z][a-z0-9_]*:[^/]+$
          description: Its members. Unless it is public, the send is also `within`
            it.
        outlives_access:
          type: boolean
          description: Those who lose access to `room` keep the notification.
        everyone:
          type: boolean
        except:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 128
            pattern: ^[^/]+$
          maxItems: 10000
          description: Users to leave out of the audience.
      required:
      - type
    Send:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        total:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
        created:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
        deduplicated:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
        skipped:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
        held:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
        online:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
        offline:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
        id:
          type: string
          format: uuid
        type:
          type: string
        actor:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
          nullable: true
        entity:
          allOf:
          - $ref: '#/components/schemas/Entity'
          nullable: true
        within:
          type: string
          nullable: true
        tenant:
          type: string
          nullable: true
        cancel_key:
          type: string
          nullable: true
        schedule:
          type: string
          nullable: true
          description: The key of the schedule that made it.
        status:
          $ref: '#/components/schemas/StatusEnum'
        reason:
          type: string
          nullable: true
          description: Why it was cancelled, or last failed.
        failed:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
        attempts:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
        send_at:
          type: string
          format: date-time
          nullable: true
        expires_at:
          type: string
          format: date-time
          nullable: true
        created_at:
          type: string
          format: date-time
        finished_at:
          type: string
          format: date-time
          nullable: true
      required:
      - actor
      - attempts
      - cancel_key
      - created
      - created_at
      - deduplicated
      - entity
      - expires_at
      - failed
      - finished_at
      - held
      - id
      - offline
      - online
      - reason
      - schedule
      - send_at
      - skipped
      - status
      - tenant
      - total
      - type
      - within
    SendDetails:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        total:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
        created:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
        deduplicated:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
        skipped:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
        held:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
        online:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
        offline:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
        id:
          type: string
          format: uuid
        type:
          type: string
        actor:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
          nullable: true
        entity:
          allOf:
          - $ref: '#/components/schemas/Entity'
          nullable: true
        within:
          type: string
          nullable: true
        tenant:
          type: string
          nullable: true
        cancel_key:
          type: string
          nullable: true
        schedule:
          type: string
          nullable: true
          description: The key of the schedule that made it.
        status:
          $ref: '#/components/schemas/StatusEnum'
        reason:
          type: string
          nullable: true
          description: Why it was cancelled, or last failed.
        failed:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
        attempts:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
        send_at:
          type: string
          format: date-time
          nullable: true
        expires_at:
          type: string
          format: date-time
          nullable: true
        created_at:
          type: string
          format: date-time
        finished_at:
          type: string
          format: date-time
          nullable: true
        channels:
          type: object
          additionalProperties:
            type: object
            additionalProperties:
              type: integer
              maximum: 9007199254740992
              minimum: 0
              format: int64
          description: For each channel, a count of deliveries by state.
        missing:
          type: array
          items:
            type: string
          description: The variables of the type's templates that have no value.
      required:
      - actor
      - attempts
      - cancel_key
      - channels
      - created
      - created_at
      - deduplicated
      - entity
      - expires_at
      - failed
      - finished_at
      - held
      - id
      - missing
      - offline
      - online
      - reason
      - schedule
      - send_at
      - skipped
      - status
      - tenant
      - total
      - type
      - within
    SendPage:
      type: object
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Send'
        next:
          type: string
          format: uri
          nullable: true
      required:
      - next
      - results
    SnoozeRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        ids:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 128
            pattern: ^[^/]+$
        groups:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 128
            pattern: ^[^/]+$
          description: The `group` of each whole group meant.
        state:
          allOf:
          - $ref: '#/components/schemas/StateEnum'
          description: |-
            With `groups`: the `state` of their members. By default visible; for unarchive, archived.

            * `visible` - visible
            * `held` - held
            * `snoozed` - snoozed
            * `archived` - archived
        until:
          type: string
          format: date-time
      required:
      - until
    StateEnum:
      enum:
      - visible
      - held
      - snoozed
      - archived
      type: string
      description: |-
        * `visible` - visible
        * `held` - held
        * `snoozed` - snoozed
        * `archived` - archived
    StatusEnum:
      enum:
      - queued
      - running
      - done
      - cancelled
      - failed
      type: string
      description: |-
        * `queued` - queued
        * `running` - running
        * `done` - done
        * `cancelled` - cancelled
        * `failed` - failed
    StoredEvent:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        event:
          type: string
        room:
          type: string
          maxLength: 161
          pattern: ^[a-z][a-z0-9_]*:[^/]+$
        seq:
          type: integer
        origin:
          type: string
        data:
          type: object
          additionalProperties: true
        created_at:
          type: string
          format: date-time
      required:
      - created_at
      - data
      - event
      - room
      - seq
    StoredEvents:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/StoredEvent'
        next:
          type: string
          format: uri
          nullable: true
        seq:
          type: integer
          description: Of the room's last event.
        missed:
          type: integer
          description: Events between `after` and this page that have expired.
      required:
      - missed
      - next
      - results
      - seq
    StrangersEnum:
      enum:
      - allow
      - request
      - refuse
      type: string
      description: |-
        * `allow` - allow
        * `request` - request
        * `refuse` - refuse
    StreamEnum:
      enum:
      - open
      - done
      - stopped
      - failed
      type: string
      description: |-
        * `open` - Open
        * `done` - Done
        * `stopped` - Stopped
        * `failed` - Failed
    Suppression:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        address:
          type: string
          readOnly: true
          description: In lower case, with its domain in ASCII.
        reason:
          allOf:
          - $ref: '#/components/schemas/SuppressionReasonEnum'
          default: manual
          description: |-
            After `complained` and `unsubscribed`, required email still goes.

            * `unsubscribed` - Unsubscribed
            * `complained` - Complained
            * `bounced` - Bounced
            * `manual` - Manual
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - address
      - created_at
    SuppressionPage:
      type: object
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Suppression'
        next:
          type: string
          format: uri
          nullable: true
      required:
      - next
      - results
    SuppressionReasonEnum:
      enum:
      - unsubscribed
      - complained
      - bounced
      - manual
      type: string
      description: |-
        * `unsubscribed` - Unsubscribed
        * `complained` - Complained
        * `bounced` - Bounced
        * `manual` - Manual
    SuppressionRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        reason:
          allOf:
          - $ref: '#/components/schemas/SuppressionReasonEnum'
          default: manual
          description: |-
            After `complained` and `unsubscribed`, required email still goes.

            * `unsubscribed` - Unsubscribed
            * `complained` - Complained
            * `bounced` - Bounced
            * `manual` - Manual
    SyncRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        guest:
          type: boolean
          default: false
          description: 'Without a login: only open rooms, and no identities.'
        cursors:
          type: object
          additionalProperties:
            type: integer
            minimum: 0
            nullable: true
          nullable: true
        epoch:
          type: string
          nullable: true
        acks:
          type: object
          additionalProperties:
            type: integer
            minimum: 0
            nullable: true
          nullable: true
        last:
          type: object
          additionalProperties:
            type: integer
            minimum: 0
            maximum: 100
          description: 'For rooms in `cursors`: how many of the latest events to start
            with.'
    Synced:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        events:
          type: array
          items:
            type: object
            additionalProperties: {}
        rooms:
          type: object
          additionalProperties:
            type: integer
        refused:
          type: array
          items:
            type: string
        epoch:
          type: string
        has_more:
          type: boolean
        starts:
          type: object
          additionalProperties:
            type: integer
          description: 'With `last`: the seq that those events follow.'
        user_id:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
          nullable: true
          description: Null for a guest.
        unread_count:
          type: integer
      required:
      - epoch
      - events
      - has_more
      - refused
      - rooms
      - user_id
    Tenant:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        id:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
          readOnly: true
        channels:
          type: object
          additionalProperties:
            type: object
            additionalProperties:
              type: boolean
              nullable: true
          nullable: true
          description: 'Defaults for its users, as in {"like": {"push": true}}.'
        categories:
          type: object
          additionalProperties:
            type: object
            additionalProperties:
              type: boolean
              nullable: true
          nullable: true
          description: The same, by category.
        name:
          type: string
          maxLength: 100
          nullable: true
        logo_url:
          type: string
          maxLength: 2000
          description: A whole http(s) address.
          nullable: true
        accent:
          type: string
          pattern: ^(#([0-9a-fA-F]{3}){1,2})?$
          nullable: true
        link_base_url:
          type: string
          maxLength: 2000
          description: What relative links in push and email are joined to.
          nullable: true
        email_from:
          type: string
          minLength: 0
          maxLength: 400
          description: The sender of its email, as in Acme <a@acme.example>.
          nullable: true
        email_reply_to:
          type: string
          minLength: 0
          maxLength: 400
          description: Where answers to its email go.
          nullable: true
      required:
      - id
    TenantRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        channels:
          type: object
          additionalProperties:
            type: object
            additionalProperties:
              type: boolean
              nullable: true
          nullable: true
          description: 'Defaults for its users, as in {"like": {"push": true}}.'
        categories:
          type: object
          additionalProperties:
            type: object
            additionalProperties:
              type: boolean
              nullable: true
          nullable: true
          description: The same, by category.
        name:
          type: string
          maxLength: 100
          nullable: true
        logo_url:
          type: string
          maxLength: 2000
          description: A whole http(s) address.
          nullable: true
        accent:
          type: string
          pattern: ^(#([0-9a-fA-F]{3}){1,2})?$
          nullable: true
        link_base_url:
          type: string
          maxLength: 2000
          description: What relative links in push and email are joined to.
          nullable: true
        email_from:
          type: string
          minLength: 0
          maxLength: 400
          description: The sender of its email, as in Acme <a@acme.example>.
          nullable: true
        email_reply_to:
          type: string
          minLength: 0
          maxLength: 400
          description: Where answers to its email go.
          nullable: true
    ToPreviewRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        type:
          type: string
          minLength: 1
          maxLength: 64
          description: One of GET /types.
        actor:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
        entity:
          $ref: '#/components/schemas/EntityRequest'
        message:
          type: string
          description: Required for system. For other types it replaces the wording.
        data:
          type: object
          additionalProperties: true
        title:
          type: string
          maxLength: 200
        image_url:
          type: string
          maxLength: 2000
          description: http(s), or relative.
        actions:
          type: array
          maxItems: 3
          items:
            type: object
            properties:
              id:
                type: string
                pattern: ^[A-Za-z0-9_:-][A-Za-z0-9_.:-]{0,63}$
              label:
                type: string
                minLength: 1
                maxLength: 100
              url:
                type: string
                maxLength: 2000
                description: http(s), relative, or with a scheme in BELFRY_LINK_SCHEMES.
            required:
            - id
            - label
            additionalProperties: false
        push_data:
          type: object
          additionalProperties: true
          description: Reaches the app in a push's data. At most 1024 bytes.
        within:
          type: string
          maxLength: 161
          pattern: ^[a-z][a-z0-9_]*:[^/]+$
          description: Only those who may see this room get the notification, or keep
            it.
        tenant:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
          description: Your id for a workspace.
        urgent:
          type: boolean
          description: It then passes quiet hours and a pause.
        send_at:
          type: string
          format: date-time
        expires_at:
          type: string
          format: date-time
          description: It is retracted then, and what it said is removed.
        email:
          $ref: '#/components/schemas/EnvelopeRequest'
        dedupe_key:
          type: string
          maxLength: 255
        cancel_key:
          type: string
          maxLength: 255
          description: What a later retraction can name.
        dry_run:
          type: boolean
          description: Answers what would happen, and stores nothing.
        recipients:
          type: array
          items:
            oneOf:
            - type: string
              minLength: 1
              maxLength: 128
              pattern: ^[^/]+$
            - $ref: '#/components/schemas/BulkUserRequest'
            - type: object
              properties:
                email:
                  type: string
                  format: email
                  maxLength: 254
                locale:
                  type: string
                  maxLength: 35
                timezone:
                  type: string
                  maxLength: 64
              required:
              - email
              additionalProperties: false
          description: Ids, users to store, or addresses. Give exactly one of recipients,
            room and everyone.
        room:
          type: string
          maxLength: 161
          pattern: ^[a-z][a-z0-9_]*:[^/]+$
          description: Its members. Unless it is public, the send is also `within`
            it.
        outlives_access:
          type: boolean
          description: Those who lose access to `room` keep the notification.
        everyone:
          type: boolean
        except:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 128
            pattern: ^[^/]+$
          maxItems: 10000
          description: Users to leave out of the audience.
        locale:
          type: string
          maxLength: 35
          description: By default, the first recipient's.
    Tokens:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        access:
          type: string
        refresh:
          type: string
      required:
      - access
      - refresh
    TypeRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        priority:
          $ref: '#/components/schemas/PriorityEnum'
        channels:
          type: array
          items:
            $ref: '#/components/schemas/ChannelsEnum'
          maxItems: 10
        label:
          type: string
          maxLength: 100
          nullable: true
        template:
          type: string
          minLength: 1
          maxLength: 500
          description: 'Such as: {actor} shipped {data.order.id}'
          nullable: true
        title:
          type: string
          minLength: 1
          maxLength: 200
          description: A template too. A send's title wins.
          nullable: true
        grouped_template:
          type: object
          properties:
            zero:
              type: string
              minLength: 1
              maxLength: 500
            one:
              type: string
              minLength: 1
              maxLength: 500
            two:
              type: string
              minLength: 1
              maxLength: 500
            few:
              type: string
              minLength: 1
              maxLength: 500
            many:
              type: string
              minLength: 1
              maxLength: 500
            other:
              type: string
              minLength: 1
              maxLength: 500
          required:
          - other
          additionalProperties: false
          nullable: true
        email:
          type: object
          properties:
            subject:
              type: string
              maxLength: 500
            html:
              type: string
              maxLength: 200000
            text:
              type: string
              maxLength: 200000
            from:
              type: string
              minLength: 1
              maxLength: 400
              description: As in ada@example.com, or Ada <ada@example.com>.
            reply_to:
              type: string
              minLength: 1
              maxLength: 400
              description: As in ada@example.com, or Ada <ada@example.com>.
          required:
          - subject
          - html
          additionalProperties: false
          nullable: true
        translations:
          type: object
          additionalProperties:
            oneOf:
            - type: string
              minLength: 1
              maxLength: 500
            - type: object
              properties:
                label:
                  type: string
                  maxLength: 100
                template:
                  type: string
                  minLength: 1
                  maxLength: 500
                  description: 'Such as: {actor} shipped {data.order.id}'
                title:
                  type: string
                  minLength: 1
                  maxLength: 200
                  description: A template too. A send's title wins.
                grouped_template:
                  type: object
                  properties:
                    zero:
                      type: string
                      minLength: 1
                      maxLength: 500
                    one:
                      type: string
                      minLength: 1
                      maxLength: 500
                    two:
                      type: string
                      minLength: 1
                      maxLength: 500
                    few:
                      type: string
                      minLength: 1
                      maxLength: 500
                    many:
                      type: string
                      minLength: 1
                      maxLength: 500
                    other:
                      type: string
                      minLength: 1
                      maxLength: 500
                  required:
                  - other
                  additionalProperties: false
                email:
                  type: object
                  properties:
                    subject:
                      type: string
                      maxLength: 500
                    html:
                      type: string
                      maxLength: 200000
                    text:
                      type: string
                      maxLength: 200000
                    from:
                      type: string
                      minLength: 1
                      maxLength: 400
                      description: As in ada@example.com, or Ada <ada@example.com>.
                    reply_to:
                      type: string
                      minLength: 1
                      maxLength: 400
                      description: As in ada@example.com, or Ada <ada@example.com>.
                  required:
                  - subject
                  - html
                  additionalProperties: false
              additionalProperties: false
          description: 'By language: a template, or an object with other words too.'
          nullable: true
        category:
          type: string
          pattern: ^[a-z][a-z0-9_.-]{0,63}$
          description: People can choose for all the types of a category at once.
          nullable: true
        listed:
          type: boolean
          description: False leaves it off the settings pages.
          nullable: true
        digest:
          type: boolean
          description: Whether its email waits for the user's digest. By default it
            does, unless it has its own email.
          nullable: true
        grouped:
          type: boolean
          nullable: true
        required:
          type: boolean
          description: It goes at once on all its channels, whatever its user has
            chosen.
          nullable: true
        dedupe_window:
          type: integer
          minimum: 0
          maximum: 2678400
          description: Seconds; 0 for never.
          nullable: true
        delays:
          type: object
          additionalProperties:
            type: integer
            minimum: 0
            maximum: 2678400
          description: Seconds, by channel.
          nullable: true
        batch_window:
          type: integer
          minimum: 0
          maximum: 2678400
          description: Seconds in which those about one entity make one alert.
          nullable: true
        batch_key:
          type: string
          minLength: 1
          maxLength: 500
          description: 'What a batch is about, in place of the entity: {data.project}'
          nullable: true
        throttle:
          type: object
          properties:
            limit:
              type: integer
              minimum: 1
              maximum: 1000
            window:
              type: integer
              minimum: 1
              maximum: 2678400
            key:
              type: string
              minLength: 1
              maxLength: 500
              description: 'Each of its values has a limit of its own: {data.project}'
          required:
          - limit
          - window
          additionalProperties: false
          nullable: true
    TypingRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        active:
          type: boolean
          default: true
    UnreadCount:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        unread_count:
          type: integer
          maximum: 9007199254740992
          minimum: 0
          format: int64
      required:
      - unread_count
    UploadRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        file:
          type: string
          format: binary
      required:
      - file
    User:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        display_name:
          type: string
          nullable: true
          maxLength: 150
        timezone:
          type: string
        locale:
          type: string
          maxLength: 35
        id:
          type: string
          minLength: 1
          maxLength: 128
          pattern: ^[^/]+$
          readOnly: true
        username:
          type: string
          description: Unique. For a new user it defaults to the id.
          maxLength: 150
        email:
          nullable: true
          oneOf:
          - type: string
            format: email
            maxLength: 254
          - type: string
            maxLength: 0
        avatar_url:
          type: string
          nullable: true
          maxLength: 2000
        phone:
          type: string
          nullable: true
          description: In E.164, such as +14155550123.
        is_active:
          type: boolean
        created_at:
          type: string
          format: date-time
          readOnly: true
        data:
          type: object
          additionalProperties: true
          nullable: true
          description: Up to 4 KB, for templates and the backend. Its user never sees
            it.
      required:
      - created_at
      - id
    UserConnections:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        unanswered:
          type: array
          items:
            type: string
          description: Servers that did not answer in time.
        complete:
          type: boolean
          description: False if one did not, or if Redis is down and the others are
            unknown.
        connections:
          type: array
          items:
            $ref: '#/components/schemas/Connection'
      required:
      - complete
      - connections
      - unanswered
    UserRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        display_name:
          type: string
          nullable: true
          maxLength: 150
        timezone:
          type: string
          minLength: 1
        locale:
          type: string
          minLength: 1
          maxLength: 35
        username:
          type: string
          minLength: 1
          description: Unique. For a new user it defaults to the id.
          maxLength: 150
        email:
          nullable: true
          oneOf:
          - type: string
            format: email
            maxLength: 254
          - type: string
            maxLength: 0
        avatar_url:
          type: string
          nullable: true
          maxLength: 2000
        phone:
          type: string
          nullable: true
          description: In E.164, such as +14155550123.
        is_active:
          type: boolean
        password:
          type: string
          writeOnly: true
          nullable: true
          minLength: 1
          description: Only for users who log in to Belfry's own site. Setting it
            ends their logins.
          maxLength: 1024
        data:
          type: object
          additionalProperties: true
          nullable: true
          description: Up to 4 KB, for templates and the backend. Its user never sees
            it.
    VisibilityEnum:
      enum:
      - public
      - members
      - open
      type: string
      description: |-
        * `public` - Public
        * `members` - Members
        * `open` - Open
    Webhook:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        id:
          type: string
          format: uuid
          readOnly: true
        url:
          type: string
          maxLength: 2000
        events:
          type: array
          items:
            $ref: '#/components/schemas/EventsEnum'
          nullable: true
          description: Null for all, later ones included, except `message.*` and `report.created`.
          maxItems: 100
        description:
          type: string
          maxLength: 200
        enabled:
          type: boolean
        disabled_reason:
          type: string
          readOnly: true
          description: '`failing` or `gone`, if Belfry disabled it.'
        failing_since:
          type: string
          format: date-time
          readOnly: true
          nullable: true
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - created_at
      - disabled_reason
      - failing_since
      - id
      - url
    WebhookCall:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        id:
          type: string
          format: uuid
          description: Its `webhook-id`.
        event:
          type: string
        state:
          type: string
          description: queued, sent, skipped or failed.
        reason:
          type: string
        attempts:
          type: integer
        history:
          type: array
          items:
            $ref: '#/components/schemas/Attempt'
        created_at:
          type: string
          format: date-time
        due_at:
          type: string
          format: date-time
          nullable: true
      required:
      - attempts
      - created_at
      - due_at
      - event
      - history
      - id
      - reason
      - state
    WebhookCallPage:
      type: object
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/WebhookCall'
        next:
          type: string
          format: uri
          nullable: true
      required:
      - next
      - results
    WebhookCallWithPayload:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        id:
          type: string
          format: uuid
          description: Its `webhook-id`.
        event:
          type: string
        state:
          type: string
          description: queued, sent, skipped or failed.
        reason:
          type: string
        attempts:
          type: integer
        history:
          type: array
          items:
            $ref: '#/components/schemas/Attempt'
        created_at:
          type: string
          format: date-time
        due_at:
          type: string
          format: date-time
          nullable: true
        payload:
          type: object
          additionalProperties: {}
          readOnly: true
          nullable: true
          description: What it would send now.
      required:
      - attempts
      - created_at
      - due_at
      - event
      - history
      - id
      - payload
      - reason
      - state
    WebhookPage:
      type: object
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Webhook'
        next:
          type: string
          format: uri
          nullable: true
      required:
      - next
      - results
    WebhookRequest:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        url:
          type: string
          minLength: 1
          maxLength: 2000
        events:
          type: array
          items:
            $ref: '#/components/schemas/EventsEnum'
          nullable: true
          description: Null for all, later ones included, except `message.*` and `report.created`.
          maxItems: 100
        description:
          type: string
          maxLength: 200
        enabled:
          type: boolean
      required:
      - url
    WebhookWithSecret:
      type: object
      description: |-
        This describes a JSON object.

        A misspelt field is an error, since ignoring `dryrun` would send for real.
      properties:
        id:
          type: string
          format: uuid
          readOnly: true
        url:
          type: string
          maxLength: 2000
        events:
          type: array
          items:
            $ref: '#/components/schemas/EventsEnum'
          nullable: true
          description: Null for all, later ones included, except `message.*` and `report.created`.
          maxItems: 100
        description:
          type: string
          maxLength: 200
        enabled:
          type: boolean
        disabled_reason:
          type: string
          readOnly: true
          description: '`failing` or `gone`, if Belfry disabled it.'
        failing_since:
          type: string
          format: date-time
          readOnly: true
          nullable: true
        created_at:
          type: string
          format: date-time
          readOnly: true
        secret:
          type: string
          readOnly: true
      required:
      - created_at
      - disabled_reason
      - failing_since
      - id
      - secret
      - url
  securitySchemes:
    apiKey:
      type: http
      scheme: bearer
      description: A backend's key, from `belfry apikey create`.
    userToken:
      type: http
      scheme: bearer
      description: A user's access token, from `POST /users/{id}/tokens` or `POST
        /auth/token`.
