openapi: 3.1.0
info:
  title: mien
  version: "1"
  license: {name: MIT, identifier: MIT}
  description: |
    Face verification over HTTP on a Unix socket, by default /run/mien/mien.sock.
    The kernel identifies the caller. Each operation's x-access says who may call it:
    `admins` (root, the daemon's own user and the group mien-admin), `root` (the first two), `own-account`
    (those, and anyone at this machine about themselves) or `everyone`.

    The web page serves the same calls to a bearer token. Its role `admin` counts among `admins`, but not
    `socket-admins`. `kiosks` and `monitors` are the administrators, and the role `kiosk` or `metrics`.

    A token from `mien token add` works there and on the socket. It may make the calls whose x-right it has.

    A POST that accepts application/x-ndjson gets a PromptLine line for each prompt, and then its
    reply or an Error. Once a line is sent the HTTP status is 200, so read the Error's own.
servers:
  - url: http://mien
paths:
  /v1/verify:
    post:
      operationId: verify
      summary: Check that the named person is in view
      description: Only administrators and tokens may name a camera or a door, and only administrators may upload files. With files it is a dry run.
      x-access: own-account
      x-right: verify
      requestBody: {$ref: "#/components/requestBodies/AttemptRequest"}
      responses:
        "200": {$ref: "#/components/responses/Verdict"}
        default: {$ref: "#/components/responses/Error"}
  /v1/identify:
    post:
      operationId: identify
      summary: Say who is in view, if anyone
      x-access: admins
      requestBody: {$ref: "#/components/requestBodies/AttemptRequest"}
      responses:
        "200": {$ref: "#/components/responses/Verdict"}
        default: {$ref: "#/components/responses/Error"}
  /v1/enroll:
    post:
      operationId: enroll
      summary: Add faces to a person, who may be new
      x-access: admins
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/EnrollRequest"}
          multipart/form-data:
            schema:
              type: object
              required: [request, file]
              properties:
                request: {$ref: "#/components/schemas/EnrollRequest"}
                file: {$ref: "#/components/schemas/Files"}
      responses:
        "200":
          description: The record is stored.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Person"}
            application/x-ndjson:
              schema:
                oneOf:
                  - $ref: "#/components/schemas/PromptLine"
                  - $ref: "#/components/schemas/Person"
                  - $ref: "#/components/schemas/Error"
        default: {$ref: "#/components/responses/Error"}
  /v1/unlock:
    post:
      operationId: unlock
      summary: Lift the lock on a name, or on identifying at a camera
      x-access: admins
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Target"}
      responses:
        "200":
          description: The target is not locked, whether or not it was. A name that is not enrolled gets status 404.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Target"}
        default: {$ref: "#/components/responses/Error"}
  /v1/people:
    get:
      operationId: listPeople
      summary: List everybody, by name
      x-access: admins
      responses:
        "200":
          description: One entry for each record file.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Person"}}
        default: {$ref: "#/components/responses/Error"}
  /v1/import:
    post:
      operationId: importMembers
      summary: Enrol and update people from a list of members
      x-access: admins
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [request, file]
              properties:
                request: {$ref: "#/components/schemas/ImportRequest"}
                file: {type: array, items: {type: string, contentMediaType: application/octet-stream}, description: "The list, and then the photos."}
      responses:
        "200":
          description: What was done. A bad row stops no other.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ImportResult"}
        default: {$ref: "#/components/responses/Error"}
  /v1/invitations:
    post:
      operationId: invitePerson
      summary: Make a link with which somebody sends their own face
      x-access: admins
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/LinkRequest"}
      responses:
        "200":
          description: The link. Its role must be join.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Link"}
        default: {$ref: "#/components/responses/Error"}
  /v1/join:
    post:
      operationId: join
      summary: Send one's own face, which ends the credential
      x-access: joiners
      requestBody:
        content:
          multipart/form-data:
            schema:
              type: object
              required: [request, file]
              properties:
                request: {$ref: "#/components/schemas/JoinRequest"}
                file: {$ref: "#/components/schemas/Files"}
      responses:
        "200":
          description: The face waits for approval.
        default: {$ref: "#/components/responses/Error"}
  /v1/applications:
    get:
      operationId: applications
      summary: List the faces that wait for approval
      x-access: admins
      responses:
        "200":
          description: By name.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Application"}}
        default: {$ref: "#/components/responses/Error"}
  /v1/applications/{name}:
    post:
      operationId: approve
      summary: Enrol the face that waits under a name
      x-access: admins
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: The new person, who is in no group.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Person"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: decline
      summary: Delete the face that waits under a name
      x-access: admins
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: It is deleted.
        default: {$ref: "#/components/responses/Error"}
  /v1/log:
    get:
      operationId: log
      summary: Search the past events
      x-access: admins
      x-right: log
      parameters:
        - {name: since, in: query, schema: {type: string}, description: The first day or a time.}
        - {name: until, in: query, schema: {type: string}, description: The last day or a time.}
        - {name: door, in: query, schema: {type: string}}
        - {name: person, in: query, schema: {type: string}}
        - {name: result, in: query, schema: {$ref: "#/components/schemas/Result"}}
        - {name: before, in: query, schema: {type: string}, description: The `next` of the page before.}
        - {name: limit, in: query, schema: {type: integer, minimum: 0, maximum: 1000}, description: Defaults to 100.}
      responses:
        "200":
          description: The newest first. Never act on one.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/LogPage"}
        default: {$ref: "#/components/responses/Error"}
  /v1/health:
    get:
      operationId: health
      summary: Say what is known of each camera and output, without opening any
      x-access: admins
      responses:
        "200":
          description: The findings.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Finding"}}
        default: {$ref: "#/components/responses/Error"}
  /v1/people/{name}:
    get:
      operationId: dossier
      summary: Read a person, with their stored faces
      x-access: admins
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: What the gallery holds.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Dossier"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: removePerson
      summary: Delete a person and their faces
      x-access: admins
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: The record is deleted. Only the name is filled in.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Person"}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: amendPerson
      summary: Change a person's groups, expiry or exemption, or end their right to log in
      x-access: admins
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/UpdateRequest"}
      responses:
        "200":
          description: The change is stored.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Person"}
        default: {$ref: "#/components/responses/Error"}
  /v1/login:
    get:
      operationId: offerLogin
      summary: For the PAM module. Say whether a face could log in, without opening the camera
      x-access: own-account
      parameters: &login
        - {name: account, in: query, required: true, schema: {type: string}}
        - {name: service, in: query, description: The PAM service., schema: {type: string}}
        - {name: liveness, in: query, description: "Without it, the service and the account's choice decide.", schema: {type: string, enum: ["", challenge, passive]}}
        - {name: messages, in: query, description: How the program shows them. Without it the service decides., schema: {type: string, enum: ["", slow, none]}}
      responses: &loginLines
        "200":
          description: |
            Lines. `tell TEXT` is advice, `ask TEXT` a step of the challenge, and an empty line a heartbeat.
            The last is `ready PROMPT`, `once PROMPT` for a program that cannot ask twice, `granted ACCOUNT`, `denied`, `locked` or `unavailable`.
          content:
            text/plain: {}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: login
      summary: For the PAM module. Verify a face that was enrolled for login, unless the caller is remote
      x-access: own-account
      parameters: *login
      responses: *loginLines
  /v1/login/lockers:
    post:
      operationId: setLockers
      summary: Let an account's screen lockers take its face with passive liveness, or end that
      x-access: root
      requestBody:
        required: true
        content: &lockerChoice
          application/json:
            schema: {$ref: "#/components/schemas/LockerChoice"}
      responses:
        "200":
          description: The choice holds.
          content: *lockerChoice
        default: {$ref: "#/components/responses/Error"}
  /v1/backup:
    get:
      operationId: backup
      summary: Get every record, unencrypted
      x-access: root
      responses:
        "200":
          description: The backup is whole if its last line has `end`.
          content: &backup
            application/x-ndjson:
              schema: {$ref: "#/components/schemas/BackupLine"}
        default: {$ref: "#/components/responses/Error"}
  /v1/restore:
    post:
      operationId: restore
      summary: Add those people of a backup who have no readable record here, and were not removed
      x-access: root
      parameters:
        - name: removed
          in: query
          description: The name of a removed person to bring back all the same. It may be repeated.
          schema: {type: array, items: {type: string}}
      requestBody:
        required: true
        content: *backup
      responses:
        "200":
          description: They are stored.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/RestoreResult"}
        default: {$ref: "#/components/responses/Error"}
  /v1/status:
    get:
      operationId: status
      summary: Describe the daemon, and what is wrong with its files
      x-access: admins
      responses:
        "200":
          description: The state now.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Status"}
        default: {$ref: "#/components/responses/Error"}
  /v1/doctor:
    post:
      operationId: doctor
      summary: Examine the daemon's files, and look through each camera for two seconds
      x-access: admins
      responses:
        "200":
          description: What is well and what is wrong. It holds no picture.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Finding"}}
        default: {$ref: "#/components/responses/Error"}
  /v1/events:
    get:
      operationId: events
      summary: Follow prompts, verdicts and changes
      x-access: admins
      responses:
        "200":
          description: One event a line, until the daemon stops or the reader falls behind.
          content:
            application/x-ndjson:
              schema: {$ref: "#/components/schemas/Event"}
        default: {$ref: "#/components/responses/Error"}
  /v1/history:
    get:
      operationId: history
      summary: List the last 100 events since the start, without the prompts
      x-access: admins
      responses:
        "200":
          description: The oldest first. Never act on one.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Event"}}
        default: {$ref: "#/components/responses/Error"}
  /v1/doors/states:
    get:
      operationId: doorStates
      summary: Describe each door's lock, alarms and faults
      x-access: admins
      x-right: doors
      responses:
        "200":
          description: In the config's order.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/DoorState"}}
        default: {$ref: "#/components/responses/Error"}
  /v1/doors/command:
    post:
      operationId: commandDoor
      summary: Open, hold, lock down or release a door
      x-access: admins
      x-right: doors
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/DoorCommand"}
      responses:
        "200":
          description: The doors that the command was for, as they are after it.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/DoorState"}}
        default: {$ref: "#/components/responses/Error"}
  /v1/doors/pair:
    post:
      operationId: pairDoor
      summary: Let a door's OSDP panel use the default key for five minutes, to set its own
      x-access: admins
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Pairing"}
      responses:
        "200":
          description: The five minutes have begun.
          content:
            application/json:
              schema: {type: object}
        default: {$ref: "#/components/responses/Error"}
  /v1/doors/check:
    post:
      operationId: checkDoor
      summary: Say whether a door would let a person in, and what decides it
      x-access: admins
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/DoorQuestion"}
      responses:
        "200":
          description: Nothing is opened.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/DoorAnswer"}
        default: {$ref: "#/components/responses/Error"}
  /v1/doors:
    get:
      operationId: doors
      summary: List the doors
      x-access: kiosks
      responses:
        "200":
          description: In the config's order.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Door"}}
        default: {$ref: "#/components/responses/Error"}
  /v1/doors/events:
    get:
      operationId: doorEvents
      summary: Follow the doors' prompts and verdicts
      x-access: kiosks
      responses:
        "200":
          description: As /v1/events, but only a grant names its person, and there are no scores.
          content:
            application/x-ndjson:
              schema: {$ref: "#/components/schemas/Event"}
        default: {$ref: "#/components/responses/Error"}
  /v1/doors/screen:
    get:
      operationId: screen
      summary: Follow what a door's screen must show
      x-access: kiosks
      parameters:
        - name: door
          in: query
          description: Defaults to the door that the kiosk is bound to, and else to the first. A bound kiosk gets status 403 for any other.
          schema: {type: string}
      responses:
        "200":
          description: A line at once, one at each change, and one each second as a heartbeat. Each replaces the one before.
          content:
            application/x-ndjson:
              schema: {$ref: "#/components/schemas/Screen"}
        default: {$ref: "#/components/responses/Error"}
  /v1/picture:
    get:
      operationId: picture
      summary: Get the next frame of a camera that is open
      x-access: kiosks
      parameters:
        - {name: camera, in: query, required: true, schema: {type: string}}
      responses:
        "200":
          description: A kiosk gets only the cameras of its doors.
          content:
            image/jpeg: {}
        default: {$ref: "#/components/responses/Error"}
  /v1/metrics:
    get:
      operationId: metrics
      summary: Get the metrics
      x-access: monitors
      responses:
        "200":
          description: In Prometheus's format.
          content:
            text/plain: {}
        default: {$ref: "#/components/responses/Error"}
  /v1/fleet/leave:
    post:
      operationId: leaveFleet
      summary: Let a door whose config no longer has a fleet decide alone
      x-access: root
      responses:
        "200": {description: It has left.}
        default: {$ref: "#/components/responses/Error"}
  /v1/links:
    post:
      operationId: invite
      summary: Get a credential for the web page
      x-access: socket-admins
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/LinkRequest"}
      responses:
        "200":
          description: A link works once.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Link"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: revoke
      summary: End all credentials of the web page
      x-access: socket-admins
      responses:
        "200": {description: They have ended.}
        default: {$ref: "#/components/responses/Error"}
  /v1/tokens:
    get:
      operationId: tokens
      summary: List the tokens, without their secrets
      x-access: socket-admins
      responses:
        "200":
          description: They are in the order of their names.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Token"}}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: addToken
      summary: Make a token of a name and some rights
      x-access: socket-admins
      requestBody:
        required: true
        content: &token
          application/json:
            schema: {$ref: "#/components/schemas/Token"}
      responses:
        "200":
          description: Only this reply has the secret.
          content: *token
        default: {$ref: "#/components/responses/Error"}
  /v1/tokens/{name}:
    delete:
      operationId: revokeToken
      summary: End a token, and the calls that it has under way
      x-access: socket-admins
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: It has ended.
          content: *token
        default: {$ref: "#/components/responses/Error"}
  /v1/openapi.yaml:
    get:
      operationId: openAPI
      summary: Get this description
      x-access: everyone
      responses:
        "200":
          description: This file.
          content:
            application/yaml: {}
components:
  requestBodies:
    AttemptRequest:
      content:
        application/json:
          schema: {$ref: "#/components/schemas/AttemptRequest"}
        multipart/form-data:
          schema:
            type: object
            required: [file]
            properties:
              request: {$ref: "#/components/schemas/AttemptRequest"}
              file: {$ref: "#/components/schemas/Files"}
  responses:
    Verdict:
      description: The attempt has ended, in a grant or not.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Verdict"}
        application/x-ndjson:
          schema:
            oneOf:
              - $ref: "#/components/schemas/PromptLine"
              - $ref: "#/components/schemas/Verdict"
              - $ref: "#/components/schemas/Error"
    Error:
      description: |
        400 a wrong request or a bad file; 403 not this caller's to ask; 404 not enrolled;
        409 at odds with who is enrolled; 413 too large; 422 no usable face, or none that showed life;
        500 the daemon's own failure; 503 no camera to enrol at, no room for an upload, or the daemon is stopping.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}
  schemas:
    Files:
      description: Pictures and videos that stand in for the camera, at most 256 MiB in all.
      type: array
      maxItems: 500
      items: {type: string, contentMediaType: application/octet-stream}
    AttemptRequest:
      type: object
      additionalProperties: false
      properties:
        name: {type: string, description: The claim. Verify needs it and identify refuses it.}
        badge: {type: string, description: "Stands in for the name, at a door."}
        camera: {type: string, description: Defaults to the first camera.}
        door: {type: string, description: "For verify. That door checks the claim, at its camera and by its rules, and opens."}
        liveness: {$ref: "#/components/schemas/Liveness"}
        skip_liveness: {type: boolean, description: Only with files.}
    Liveness:
      type: string
      description: The default is challenge at a camera, and passive on files. The fallback models refuse passive with status 400.
      enum: [challenge, passive]
    Action:
      type: string
      description: What a liveness check asks for. Left and right are the person's. Only a door sends look_ahead, as an attempt starts.
      enum: [say_hello, turn_left, turn_right, look_up, look_down, look_ahead]
    Target:
      type: object
      description: A name, or else the attempts without a name at one camera.
      additionalProperties: false
      properties:
        name: {type: string}
        camera: {type: string}
    Lock:
      type: object
      required: [until]
      properties:
        name: {type: string}
        camera: {type: string}
        until: {type: string, format: date-time}
    EnrollRequest:
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {type: string}
        camera: {type: string, description: Defaults to the first camera.}
        force: {type: boolean, description: Allows a face that is enrolled under another name.}
        login: {type: boolean, description: Lets the face log in to the account of that name. For root.}
        consent: {type: boolean, description: Notes in the record that the person has agreed. The web page must set it.}
        groups: &groups {type: array, maxItems: 64, items: {type: string}, description: Replaces the person's groups.}
        expires: &expires {type: string, description: "The last day as 2030-12-31, a local time as 2030-12-31 18:00, RFC 3339, or never."}
        passive: &passive {type: boolean, description: "Exempts somebody who cannot turn their head from the challenge, at doors."}
        new: {type: boolean, description: Refuses a name that is enrolled already.}
        member: &member {type: string, description: The id in a membership tool.}
        badge: &badge {type: string, description: The number on a card. An empty one is none.}
        starts: &starts {type: string, description: "The first day, a local time, RFC 3339, or now."}
        suspended_until: *starts
        entries: &entries {type: integer, description: How many more times a door opens. Below 0 there is no limit.}
        consent_how: &how {type: string, description: "Notes that the person has agreed, and how."}
    UpdateRequest:
      type: object
      description: What is left out stays as it is.
      additionalProperties: false
      properties:
        groups: *groups
        expires: *expires
        passive: *passive
        member: *member
        badge: *badge
        starts: *starts
        suspended_until: *starts
        entries: *entries
        consent_how: *how
        end_login: {type: boolean}
        rename: {type: string, description: The new name.}
        if_revision: {type: integer, description: Refuses the change unless the person still has this revision.}
    ImportRequest:
      type: object
      additionalProperties: false
      properties:
        dry_run: {type: boolean}
        consent_how: *how
    ImportResult:
      type: object
      required: [unchanged]
      properties:
        added: &names {type: array, items: {type: string}}
        changed: *names
        removed: *names
        unchanged: {type: integer}
        problems: {type: array, items: {type: string}, description: A line for each row that failed.}
        notes: {type: array, items: {type: string}, description: A line for each poor photo and unknown column.}
    Consent:
      type: object
      required: [at, how, by]
      properties:
        at: {type: string, format: date-time}
        how: {type: string}
        by: {type: string, description: The account that took it.}
    Dossier:
      type: object
      required: [person, faces]
      properties:
        person: {$ref: "#/components/schemas/Person"}
        faces: {type: array, items: {type: string, contentEncoding: base64, contentMediaType: image/jpeg}}
    LogPage:
      type: object
      required: [events]
      properties:
        events: {type: array, items: {$ref: "#/components/schemas/Event"}}
        next: {type: string, description: Set if there are older events.}
    BackupLine:
      type: object
      description: The first line has the format, each next one a person, and the last `end`.
      properties:
        format: {type: integer}
        name: {type: string}
        record: {type: string, contentEncoding: base64, contentMediaType: application/cbor}
        fault: {type: string, description: Why the record is missing.}
        end: {type: boolean}
    RestoreResult:
      type: object
      required: [restored, kept]
      properties:
        restored: {type: integer}
        kept: {type: integer, description: Those who had a readable record already.}
        added: {type: array, items: {type: string}, description: Those who had no record.}
        repaired: {type: array, items: {type: string}, description: Those whose record could not be read.}
        removed: {type: array, items: {type: string}, description: Those who are left out because they were removed.}
        lacking: {type: array, items: {type: string}, description: Those whom the backup could not hold.}
    PromptLine:
      type: object
      required: [prompt]
      properties:
        prompt: {$ref: "#/components/schemas/Prompt"}
    Prompt:
      type: object
      required: [text]
      properties:
        text: {type: string, description: What the person at the camera should do.}
        progress: {type: number, minimum: 0, maximum: 1, description: Of an enrolment or a challenge.}
        action: {$ref: "#/components/schemas/Action"}
        step: &step {type: integer, minimum: 1, description: Which turn of a challenge is asked for.}
        steps: &steps {type: integer, description: How many turns the challenge has.}
        again: &again {type: boolean, description: The head must first come back from the same turn.}
    Screen:
      type: object
      description: All that the screen at a door shows at one moment.
      required: [door, camera, message]
      properties:
        door: {type: string}
        camera: {type: string, description: Whose picture to show. Empty with no_door.}
        message: {$ref: "#/components/schemas/Message"}
        step: *step
        steps: *steps
        again: *again
        person: {type: string, description: Only with welcome.}
        opening: {type: string, description: Only with welcome. The id of an opening that was delivered.}
    Message:
      type: string
      description: Names a text of the screen. Each Action is one too.
      enum: [idle, badge, unlocked, lockdown, wait, no_camera, blind, out_of_order, no_door, more_light, come_closer, move_to_middle, uncover,
        welcome, admitted, passed_on, not_opened, not_recognised, try_again, not_confirmed, not_allowed, expired, locked_out,
        say_hello, turn_left, turn_right, look_up, look_down, look_ahead]
    Result:
      type: string
      enum: [granted, denied, unavailable]
    Reason:
      type: string
      enum: [match, no_match, not_live, no_face, not_enrolled, bad_record, expired, not_started, suspended, not_allowed, locked_out, lockdown, stale, too_dark, no_camera, busy, no_daemon]
    Verdict:
      type: object
      required: [result, reason, person, frames, elapsed_ms]
      properties:
        result: {$ref: "#/components/schemas/Result"}
        reason: {$ref: "#/components/schemas/Reason"}
        person: {type: string, description: The claimed name or whoever was identified; else empty.}
        frames: {type: integer, description: How many usable frames were seen.}
        elapsed_ms: {type: integer}
        detail: {type: string, description: "The fault of a camera or record, or what was wrong with the face. For administrators only."}
        scores: {$ref: "#/components/schemas/Scores"}
    Scores:
      description: The cues of the best look. For administrators only.
      type: object
      required: [margin, embedding, noise, crowding, embedding_l1, l1, mmv]
      properties:
        margin: {type: number, description: Above 0 is a match.}
        embedding: {type: number, description: The cosine between the mean embeddings.}
        noise: {type: number, description: "1/n for the embeddings in each mean, summed."}
        crowding: {type: number, description: How much of that cosine comes from both being of one kind of face.}
        embedding_l1: {type: number, description: The person's weight in the sparse representation of the embedding.}
        l1: {type: number, description: Their share of that of the supervector.}
        mmv: {type: number, description: The share of the frames that the person explains when identifying.}
    Person:
      type: object
      required: [name, faces]
      properties:
        name: {type: string}
        id: {type: string, description: New when a name is enrolled afresh.}
        revision: {type: integer}
        faces: {type: integer}
        login: {type: boolean, description: Whether the face may log in to this machine.}
        passive: *passive
        groups: {type: array, items: {type: string}}
        expires: {type: string, format: date-time}
        first_day: {type: string, description: "The daemon's date for starts, as a request takes it."}
        last_day: {type: string, description: The daemon's date for the expiry.}
        member: *member
        badge: *badge
        starts: {type: string, format: date-time}
        suspended_until: {type: string, format: date-time}
        entries: {type: integer, description: The openings that a visitor has left.}
        consent: {$ref: "#/components/schemas/Consent"}
        photos: {type: array, items: {type: string}, description: The start of the SHA-256 of each file that was enrolled.}
        weakness: {type: string, description: "In the reply to an enrolment, why even its best face is poor."}
        created_at: {type: string, format: date-time}
        created_by: {type: string}
        fault: {type: string, description: Why the record cannot be read.}
    Status:
      type: object
      required: [version, method, false_accept_rate, recogniser, largest_gallery, background, people, rebuilding, cameras, locks, faults]
      properties:
        version: {type: string}
        method: {type: string, enum: [fused, classic]}
        false_accept_rate: {type: number}
        recogniser: {type: string, description: The network's name and fingerprint.}
        fallback: {type: boolean, description: "True on the fallback models, which refuse more people."}
        largest_gallery: {type: integer, description: "Among how many well-enrolled people a door names 19 of 20, at that rate."}
        background: {type: string, description: The fingerprint of the background model.}
        background_file: {type: string, description: Absent for the built-in model.}
        people: {type: integer}
        rebuilding: {type: integer, description: People whose embeddings or templates have yet to follow a new model.}
        cameras: {type: array, items: {$ref: "#/components/schemas/CameraStatus"}}
        locks: {type: array, items: {$ref: "#/components/schemas/Lock"}}
        faults: {type: array, items: {type: string}}
        notes: {type: array, items: {type: string}, description: What looks like a mistake.}
        fleet: {$ref: "#/components/schemas/FleetStatus"}
    FleetStatus:
      type: object
      required: [connected, stale, behind, unsent, held_events]
      properties:
        connected: {type: boolean}
        caught_up: {type: string, format: date-time, description: When the door last knew all that the bucket did.}
        stale: {type: boolean, description: "That is too long ago, so the door denies."}
        behind: {type: integer, description: Revisions that the door knows it has yet to read.}
        unsent: {type: integer, description: People whose changes the bucket has yet to get.}
        held_events: {type: integer}
        clashes: {type: array, items: {type: string}, description: The last 20 changes that could not both be kept.}
    CameraStatus:
      type: object
      required: [name, source, open, frames]
      properties:
        name: {type: string}
        source: {type: string, description: Of a URL only the scheme and host.}
        device: {type: string, description: The V4L2 camera that the source means now.}
        rotate: {type: integer, enum: [90, 180, 270], description: Degrees clockwise.}
        open: {type: boolean}
        frames: {type: integer, description: How many have been looked at since the daemon started.}
        fault: {type: string, description: What went wrong since the last frame.}
    Grade:
      type: string
      description: A note is advice. What is skipped could not be checked.
      enum: [ok, note, skipped, fault]
    Finding:
      type: object
      required: [grade, subject, text]
      properties:
        grade: {$ref: "#/components/schemas/Grade"}
        subject: {type: string}
        text: {type: string}
        mend: {type: string, description: What to do about it.}
        door: {type: string, description: "Set for an output, which an opening of that door tests."}
    EventKind:
      type: string
      enum: [watching, prompt, verdict, opened, enrolled, amended, backup, removed, locked, unlocked, invited, applied, declined, revoked, clash, fetched, left, reloaded, fault, recovered, command, mode, overruled, exit, alarm, cleared]
    Event:
      type: object
      required: [time, event]
      properties:
        time: {type: string, format: date-time}
        event: {$ref: "#/components/schemas/EventKind"}
        by: {type: string, description: The account that asked.}
        service: {type: string, description: The PAM service that asked.}
        camera: {type: string}
        person: {type: string}
        dry_run: {type: boolean, description: Marks a verdict on uploaded files. Never act on one.}
        text: {type: string}
        door: {type: string}
        action: {$ref: "#/components/schemas/Action"}
        verdict: {$ref: "#/components/schemas/Verdict"}
        id: {type: string, description: Of an opening.}
        expires: {type: string, format: date-time, description: Never act on an opening after this.}
        outputs: {type: array, items: {$ref: "#/components/schemas/Delivery"}, description: Of an opening.}
        mode: {$ref: "#/components/schemas/DoorMode"}
        alarm: {$ref: "#/components/schemas/Alarm"}
        node: {type: string, description: "In the log, the other machine of the fleet at which it happened."}
        erased: {type: boolean, description: "In the log, marks an event whose person is not enrolled now."}
    DoorMode:
      type: string
      enum: [locked, pulsing, held, unlocked_hours, lockdown]
    Alarm:
      type: string
      enum: [held_open, forced]
    DoorState:
      type: object
      required: [name, mode, unlocked, has_relay]
      properties:
        name: {type: string}
        mode: {$ref: "#/components/schemas/DoorMode"}
        unlocked: {type: boolean, description: Whether the relay is on. In a lockdown only the exit button does that.}
        has_relay: {type: boolean, description: "Without one the door cannot be held, and mien does not know its lock."}
        by: {type: string, description: Who set the mode.}
        since: {type: string, format: date-time}
        until: {type: string, format: date-time, description: Absent for a mode with no end in sight.}
        all: {type: boolean, description: Marks a lockdown that only a release of all doors ends.}
        open: {type: boolean, description: Absent unless a contact says whether the door is open.}
        last_person: {type: string, description: Who was last let in since the daemon started.}
        last_opening: {type: string, format: date-time, description: The command open counts too.}
        alarms: {type: array, items: {$ref: "#/components/schemas/Alarm"}}
        faults: {type: array, items: {type: string}}
        outputs: {type: array, items: {type: string}}
        allows: {type: array, items: {type: string}, description: "Everybody whom a rule lists, groups after an @."}
    DoorAction:
      type: string
      enum: [open, hold, lockdown, release]
    DoorCommand:
      type: object
      required: [action]
      properties:
        action: {$ref: "#/components/schemas/DoorAction"}
        door: {type: string}
        all: {type: boolean, description: "In place of a door, for lockdown and release."}
        for: {type: string, description: "The length of a hold, from 1s to 12h, such as 20m."}
    LockerChoice:
      type: object
      required: [account, passive]
      properties:
        account: {type: string}
        passive: {type: boolean}
    Right:
      type: string
      enum: [verify, doors, log]
    Token:
      type: object
      required: [name, rights]
      properties:
        name: {type: string}
        rights: {type: array, items: {$ref: "#/components/schemas/Right"}}
        created_at: {type: string, format: date-time}
        created_by: {type: string}
        secret: {type: string, description: 'It goes into the header "Authorization: Bearer".'}
    Pairing:
      type: object
      required: [door]
      properties:
        door: {type: string}
    DoorQuestion:
      type: object
      required: [door, person]
      properties:
        door: {type: string}
        person: {type: string}
        at: {type: string, description: "2030-12-24 18:00 on the daemon's clock, 18:00 for today, or RFC 3339. The default is now."}
    DoorAnswer:
      type: object
      required: [at, allowed, why]
      properties:
        at: {type: string, format: date-time}
        allowed: {type: boolean}
        reason: {$ref: "#/components/schemas/Reason"}
        why: {type: array, items: {type: string}, description: A line for each thing that decides.}
    Delivery:
      type: object
      required: [output, delivered]
      properties:
        output: {type: string, description: "relay, osdp, wiegand, webhook or mqtt."}
        delivered: {type: boolean}
        fault: {type: string, description: Why it was not.}
        answer: {$ref: "#/components/schemas/PanelAnswer"}
    PanelAnswer:
      type: string
      description: What an access panel has decided about a badge.
      enum: [granted, refused]
    Role:
      type: string
      enum: [admin, kiosk, metrics, join, token]
    LinkRequest:
      type: object
      required: [role]
      properties:
        role: {$ref: "#/components/schemas/Role"}
        door: {type: string, description: "Binds a kiosk to the door of that name. It gets no other's screen, picture, list entry or events."}
        person: {type: string, description: "For the role join, the name under which the person is to be enrolled."}
    JoinRequest:
      type: object
      required: [consent]
      properties:
        consent: {type: boolean}
    Application:
      type: object
      required: [name, time, face]
      properties:
        name: {type: string}
        time: {type: string, format: date-time}
        face: {type: string, contentEncoding: base64, contentMediaType: image/jpeg}
    Link:
      type: object
      required: [url]
      properties:
        url: {type: string}
        token: {type: string, description: The bearer token for the role metrics.}
        expires: {type: string, format: date-time}
    Door:
      type: object
      required: [name, camera]
      properties:
        name: {type: string}
        camera: {type: string}
    Error:
      type: object
      required: [error, status]
      properties:
        error: {type: string}
        status: {type: integer, description: The HTTP status.}
