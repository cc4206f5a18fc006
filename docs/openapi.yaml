openapi: 3.0.3
info:
  title: Belfry
  version: '1'
  description: Notifications, live updates and chat for community products.
paths:
  /api/v1/auth/logout:
    post:
      operationId: auth_logout_create
      summary: End this login and close its sockets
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
  /api/v1/blocks/{user_id}:
    put:
      operationId: blocks_update
      summary: Block someone
      parameters:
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
  /api/v1/me:
    get:
      operationId: me_retrieve
      summary: Read your profile
      tags:
      - me
      security:
      - userToken: []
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
    patch:
      operationId: me_partial_update
      summary: Change your profile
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
      summary: Revoke all of a user's tokens and sessions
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
components:
  schemas:
    BulkResult:
      type: object
      description: A JSON object. A misspelt field is an error, since ignoring `dryrun`
        would send for real.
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
      description: A JSON object. A misspelt field is an error, since ignoring `dryrun`
        would send for real.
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
      required:
      - id
    BulkUsersRequest:
      type: object
      description: A JSON object. A misspelt field is an error, since ignoring `dryrun`
        would send for real.
      properties:
        users:
          type: array
          items:
            $ref: '#/components/schemas/BulkUserRequest'
          maxItems: 1000
      required:
      - users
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
    LoginRequest:
      type: object
      description: A JSON object. A misspelt field is an error, since ignoring `dryrun`
        would send for real.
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
      description: A JSON object. A misspelt field is an error, since ignoring `dryrun`
        would send for real.
      properties:
        everywhere:
          type: boolean
          default: false
          description: Ends all of the user's logins, not only this one.
    PatchedProfileRequest:
      type: object
      description: A JSON object. A misspelt field is an error, since ignoring `dryrun`
        would send for real.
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
    Person:
      type: object
      description: A JSON object. A misspelt field is an error, since ignoring `dryrun`
        would send for real.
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
      required:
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
    RefreshRequest:
      type: object
      description: A JSON object. A misspelt field is an error, since ignoring `dryrun`
        would send for real.
      properties:
        refresh:
          type: string
          minLength: 1
      required:
      - refresh
    Tokens:
      type: object
      description: A JSON object. A misspelt field is an error, since ignoring `dryrun`
        would send for real.
      properties:
        access:
          type: string
        refresh:
          type: string
      required:
      - access
      - refresh
    User:
      type: object
      description: A JSON object. A misspelt field is an error, since ignoring `dryrun`
        would send for real.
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
        is_active:
          type: boolean
        created_at:
          type: string
          format: date-time
          readOnly: true
      required:
      - created_at
      - id
    UserRequest:
      type: object
      description: A JSON object. A misspelt field is an error, since ignoring `dryrun`
        would send for real.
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
