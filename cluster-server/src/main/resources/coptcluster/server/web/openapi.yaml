openapi: 3.1.0
info:
  title: COPT Cluster
  version: "1"
  description: >-
    Submit models, follow jobs and administer a cluster. The cluster is the node that you ask and all
    below it, so ask the root. A later release may add routes, parameters,
    fields and events, so ignore what you do not know. An unknown query parameter is refused.
    A server with no password needs no login. Without a personal key, lists show the jobs that were
    submitted under the same name with the same header Client-Secret (32 to 256 random ASCII
    characters), and only that secret cancels them. A token keeps the secret of its login.
security: [{password: []}, {token: []}, {}]
paths:
  /healthz:
    get:
      operationId: health
      summary: Whether the daemon and its scheduler answer
      security: []
      responses:
        "200": {$ref: "#/components/responses/Health"}
        default: {$ref: "#/components/responses/Error"}
  /readyz:
    get:
      operationId: readiness
      summary: Answers 503 while the node is draining
      security: []
      responses:
        "200": {$ref: "#/components/responses/Health"}
        default: {$ref: "#/components/responses/Error"}
  /metrics:
    get:
      operationId: metrics
      summary: This node's metrics for Prometheus
      responses:
        "200": {$ref: "#/components/responses/Text"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/login:
    post:
      operationId: logIn
      summary: Trades a password or personal key for a token, which is valid from this address only
      security: [{password: []}]
      responses:
        "200":
          description: The token
          content:
            application/json:
              schema:
                type: object
                required: [token, user, administrator, expires]
                properties:
                  token: {type: string}
                  user: {type: string}
                  administrator: {type: boolean}
                  expires: {type: string, format: date-time}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: logOut
      summary: Ends the token that the request carries
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: object}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/jobs:
    post:
      operationId: submitJob
      summary: Stores a model as a batch job, whose home is this node
      parameters:
        - {name: name, in: query, required: true, schema: {type: array, items: {type: string}}, description: "Its ending gives the format and compression, as in model.lp or model.mps.gz. If it names no format, the text is read as MPS or LP by how it starts. Only a tuning run may have several"}
        - {name: size, in: query, schema: {type: array, items: {type: integer}}, description: "With several names, the bytes of each file. The body holds the files one after another"}
        - {name: set, in: query, schema: {type: array, items: {type: string}}, description: "Solver parameters, such as TimeLimit=60. Race=4 makes a race, and TuneTimeLimit and TuneTokens limit a tuning run"}
        - {name: engine, in: query, schema: {type: string}, description: "copt, copt:8.0.5, highs or scip"}
        - {name: priority, in: query, schema: {type: integer, minimum: 0, maximum: 99}}
        - {name: group, in: query, schema: {type: string}, description: A pool of nodes}
        - {name: threads, in: query, schema: {type: integer, minimum: 0}, description: Threads to reserve}
        - {name: memoryMB, in: query, schema: {type: integer, minimum: 0}, description: Memory to reserve}
        - {name: sweep, in: query, schema: {type: string}, description: A name for a set of jobs}
        - {name: key, in: query, schema: {type: string}, description: "Makes a retry safe: one user's key gives one job"}
        - {name: action, in: query, schema: {$ref: "#/components/schemas/Action"}, description: "What to do with the model; solve unless given"}
      requestBody:
        required: true
        description: The file itself, not a form
        content: {application/octet-stream: {}}
      responses:
        "201": {$ref: "#/components/responses/Submitted"}
        "200": {$ref: "#/components/responses/Submitted", description: "The key was known, so this is the earlier job"}
        default: {$ref: "#/components/responses/Error"}
    get:
      operationId: listJobs
      summary: Your batch jobs at this node and all below it, or everyone's for an administrator, newest first
      parameters:
        - {name: state, in: query, schema: {type: array, items: {type: string, enum: [QUEUED, RUNNING, ENDED, FAILED]}}}
        - {name: search, in: query, schema: {type: string}, description: "Part of an id, name, sweep or user"}
        - {name: sweep, in: query, schema: {type: string}}
        - {name: after, in: query, schema: {type: string}, description: The last job of the page before}
        - $ref: "#/components/parameters/User"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: A page
          content:
            application/json:
              schema:
                type: object
                required: [jobs, more, missing]
                properties:
                  jobs: {type: array, items: {$ref: "#/components/schemas/Job"}}
                  more: {type: boolean}
                  missing: {type: array, items: {$ref: "#/components/schemas/MissingNode"}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/jobs/{id}:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      operationId: getJob
      summary: A job's result, or where it stands
      description: Like all routes of a job, it works if the job's home is this node or one below it, and answers 503 while that node is lost or silent.
      parameters:
        - {name: wait, in: query, schema: {type: integer, minimum: 0, maximum: 60}, description: Seconds to wait for its end first}
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteJob
      summary: Deletes a job that has ended, with its model, log and solution
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/jobs/{id}/log:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      operationId: getLog
      summary: The log so far
      parameters:
        - {name: offset, in: query, schema: {type: integer, minimum: 0}, description: Bytes to skip}
      responses:
        "200": {$ref: "#/components/responses/Text"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/jobs/{id}/solution:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      operationId: getSolution
      summary: The solution, or the best so far, as a .sol file; 404 if there is none
      responses:
        "200": {$ref: "#/components/responses/Text"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/jobs/{id}/par:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      operationId: getBestSettings
      summary: A tuning run's best settings, or the best so far, as a .par file; 404 for another job, and before the run has begun
      responses:
        "200": {$ref: "#/components/responses/Text", description: "A name and a value on each line. It is empty if the defaults are best"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/jobs/{id}/cancel:
    parameters: [{$ref: "#/components/parameters/Id"}]
    post:
      operationId: cancelJob
      summary: Stops a job, which keeps its best solution or settings. A running one ends a moment later
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/jobs/{id}/rerun:
    parameters: [{$ref: "#/components/parameters/Id"}]
    post:
      operationId: rerunJob
      summary: Queues a job again if it failed or was stopped, and leaves any other as it is
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/jobs/{id}/copy:
    parameters: [{$ref: "#/components/parameters/Id"}]
    post:
      operationId: copyJob
      summary: Solves or tunes a job's model as a new job of yours, at the same home
      parameters:
        - {name: action, in: query, schema: {type: string, enum: [solve, tune], default: solve}, description: A tuning run on several files can only be tuned again}
        - {name: set, in: query, schema: {type: array, items: {type: string}}, description: "All of the new job's solver parameters. None is taken from the old job"}
        - {name: engine, in: query, schema: {type: string}, description: "Without it, the cluster's default"}
        - {name: sweep, in: query, schema: {type: string}}
        - {name: key, in: query, schema: {type: string}, description: "Makes a retry safe: one user's key gives one job"}
      responses:
        "201": {$ref: "#/components/responses/Submitted"}
        "200": {$ref: "#/components/responses/Submitted", description: "The key was known, so this is the earlier job"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/jobs/{id}/model:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      operationId: getModel
      summary: The model's file as it was sent. A model that was sent as arrays comes as MPS
      responses:
        "200": {description: "The file, named by Content-Disposition", content: {application/octet-stream: {}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/jobs/{id}/values:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      operationId: listValues
      summary: The values of the solution, or of the best so far, in the model's order; 404 if there is none
      parameters:
        - {name: search, in: query, schema: {type: string}, description: "Part of a name, in any letter case"}
        - {name: nonzero, in: query, schema: {type: boolean}, description: Leaves out the values that are 0}
        - $ref: "#/components/parameters/Offset"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: A page
          content:
            application/json:
              schema:
                type: object
                required: [total, more, values]
                properties:
                  total: {type: integer, description: How many values match}
                  more: {type: boolean}
                  values:
                    type: array
                    items:
                      type: object
                      required: [name, value]
                      properties: {name: {type: string}, value: {type: number}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/jobs/{id}/iis:
    parameters: [{$ref: "#/components/parameters/Id"}]
    post:
      operationId: findConflict
      summary: Gives your job that finds the conflicting constraints and bounds of this job's model
      responses:
        "201": {$ref: "#/components/responses/Submitted", description: "You had none, or the last one failed or was stopped"}
        "200": {$ref: "#/components/responses/Submitted", description: The one that you have}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/jobs/{id}/relax:
    parameters: [{$ref: "#/components/parameters/Id"}]
    post:
      operationId: findRelaxation
      summary: Gives your job that finds the least change of bounds that makes this job's model feasible
      responses:
        "201": {$ref: "#/components/responses/Submitted", description: "You had none, or the last one failed or was stopped"}
        "200": {$ref: "#/components/responses/Submitted", description: The one that you have}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/jobs/{id}/explanation:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      operationId: getExplanation
      summary: What a job with the action iis or relax has found; 404 for another job, and for one that waits, runs or has failed
      parameters:
        - {name: search, in: query, schema: {type: string}, description: "Part of a name, in any letter case"}
        - $ref: "#/components/parameters/Offset"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200": {description: A page, content: {application/json: {schema: {$ref: "#/components/schemas/Explanation"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/cluster:
    get:
      operationId: getCluster
      summary: The nodes, their tokens and who holds them
      description: >-
        It does not wait for a node that hangs, but gives what that node said last, marked as old.
        An administrator sees all holders, and anyone else their own.
      responses:
        "200": {description: The cluster, content: {application/json: {schema: {$ref: "#/components/schemas/Cluster"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/parameters:
    get:
      operationId: listParameters
      summary: The cluster's engines, and the parameters that a job on one of them may set
      parameters:
        - {name: engine, in: query, schema: {type: string}, description: "As for a job. Without it, the default engine. One that no node has gets status 422"}
      responses:
        "200": {description: The lists, content: {application/json: {schema: {$ref: "#/components/schemas/ParameterList"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/status:
    get:
      operationId: getStatus
      summary: The figures of this node and of the cluster
      responses:
        "200": {description: The figures, content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/status/samples:
    get:
      operationId: listSamples
      summary: The same figures as they were during the last hour, oldest first
      responses:
        "200":
          description: The figures
          content:
            application/json:
              schema:
                type: object
                required: [samples]
                properties:
                  samples: {type: array, items: {$ref: "#/components/schemas/Status"}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/nodes:
    get:
      operationId: listNodes
      summary: Every linked node of the tree, also those above this one
      responses:
        "200":
          description: The nodes
          content:
            application/json:
              schema:
                type: object
                required: [nodes]
                properties:
                  nodes: {type: array, items: {$ref: "#/components/schemas/Node"}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/queue:
    get:
      operationId: listQueue
      summary: Your sessions and batch jobs that wait in the cluster, or everyone's for an administrator
      description: Of each node below, the first 10,000 are listed.
      parameters: [{$ref: "#/components/parameters/Offset"}, {$ref: "#/components/parameters/Limit"}]
      responses:
        "200":
          description: A page
          content:
            application/json:
              schema:
                type: object
                required: [queue, more, missing]
                properties:
                  missing: {type: array, items: {$ref: "#/components/schemas/MissingNode"}}
                  queue: {type: array, items: {$ref: "#/components/schemas/QueueEntry"}}
                  more: {type: boolean}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/reservations:
    get:
      operationId: listReservations
      summary: The advance reservations of the whole tree, the earliest first
      responses:
        "200":
          description: The reservations
          content:
            application/json:
              schema:
                type: object
                required: [time, zone, reservations]
                properties:
                  time: {type: string, format: date-time, description: At the root}
                  zone: {type: string, description: "The root's, which a new reservation gets unless it names one"}
                  reservations: {type: array, items: {$ref: "#/components/schemas/Reservation"}}
                  warnings: {type: array, items: {type: string}, description: "Such as that the root did not answer, so that the list may be old"}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: addReservation
      summary: Reserves tokens for some users, for an administrator. A reservation that cannot fit gets status 422
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, tokens, start, duration, users]
              additionalProperties: false
              properties:
                name: {type: string}
                tokens: {type: integer, minimum: 1}
                start: {type: string, description: "now, +30m, 2027-01-31T22:00Z, or a time on the zone's clock, as in 2027-01-31T22:00 or 22:00"}
                duration: {type: string, description: "Such as 2h, 90m or 1h30m"}
                users: {type: array, items: {type: string}}
                group: {type: string, description: "A pool of nodes; any node unless given"}
                repeat: {type: string, enum: [once, daily, weekly], default: once}
                zone: {type: string, description: "Such as Europe/Berlin; the root's unless given"}
                lead: {type: string, default: 1h}
      responses:
        "201":
          description: It is made
          content:
            application/json:
              schema:
                type: object
                required: [reservation, survivesRestart]
                properties:
                  reservation: {$ref: "#/components/schemas/Reservation"}
                  survivesRestart: {type: boolean}
                  warnings: {type: array, items: {type: string}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/reservations/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    delete:
      operationId: deleteReservation
      summary: Deletes a reservation with all its repeats, for an administrator. No job is stopped
      responses:
        "200":
          description: It is gone
          content:
            application/json:
              schema:
                type: object
                required: [deleted, survivesRestart]
                properties:
                  deleted: {type: string}
                  survivesRestart: {type: boolean}
                  warnings: {type: array, items: {type: string}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/history:
    get:
      operationId: listHistory
      summary: Your ended jobs of both kinds at this node and all below it, or everyone's for an administrator, newest first
      description: The offset is at most 10,000.
      parameters:
        - {name: search, in: query, schema: {type: string}, description: "Part of a model's name, a user or an id"}
        - {name: status, in: query, schema: {type: string}, description: "A solver's status, FEASIBLE or FAILED"}
        - {name: kind, in: query, schema: {type: string, enum: [batch, interactive]}}
        - {name: node, in: query, schema: {type: string}, description: The address of the node that ran it}
        - {name: engine, in: query, schema: {type: string}, description: "A name, with or without a version"}
        - {name: since, in: query, schema: {type: string}, description: "A date in UTC, a time with its zone, or an age such as 7d"}
        - {name: until, in: query, schema: {type: string}, description: "Like since, but exclusive"}
        - {name: job, in: query, schema: {type: string}, description: A whole id}
        - {name: fold, in: query, schema: {type: boolean, default: false}, description: "Lists only the last solve of each loop of re-solves"}
        - {name: loop, in: query, schema: {type: string}, description: Lists each solve of this loop}
        - $ref: "#/components/parameters/User"
        - $ref: "#/components/parameters/Offset"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: A page
          content:
            application/json:
              schema:
                type: object
                required: [history, more, missing]
                properties:
                  history: {type: array, items: {$ref: "#/components/schemas/HistoryEntry"}}
                  more: {type: boolean}
                  missing: {type: array, items: {$ref: "#/components/schemas/MissingNode"}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/history/{id}/log:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      operationId: getHistoryLog
      summary: The kept log of an interactive job of yours, or of anyone's for an administrator
      description: 404 if none is kept, or 503 if a node that may have it does not answer.
      responses:
        "200": {$ref: "#/components/responses/Text"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/usage:
    get:
      operationId: getUsage
      summary: Your jobs and token time at this node and all below it, or everyone's for an administrator, by user and day
      parameters:
        - $ref: "#/components/parameters/FirstDay"
        - $ref: "#/components/parameters/LastDay"
        - $ref: "#/components/parameters/Zone"
        - $ref: "#/components/parameters/User"
      responses:
        "200":
          description: The sums
          content: {application/json: {schema: {$ref: "#/components/schemas/UsageReport"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/usage.csv:
    get:
      operationId: getUsageCsv
      summary: The same as a file, with a line for each day and user
      parameters:
        - $ref: "#/components/parameters/FirstDay"
        - $ref: "#/components/parameters/LastDay"
        - $ref: "#/components/parameters/Zone"
        - $ref: "#/components/parameters/User"
      responses:
        "200":
          description: "The columns are day, zone, user, jobs, failed, waitSeconds, seconds, tokenSeconds and peakMegabytes"
          headers:
            Missing-Nodes: {schema: {type: integer}, description: "How many nodes the sums lack. Unless it is 0, the file's name ends in -incomplete.csv"}
          content: {text/csv: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/commands/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    post:
      operationId: runCommand
      summary: Runs any command of copt_clstool, for an administrator
      parameters:
        - {name: node, in: query, schema: {type: string}, description: "The address or name of the node to run it at, as with copt_clstool --node"}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                arguments: {type: array, items: {type: string}}
      responses:
        "200":
          description: What the tool prints with and without --json
          content:
            application/json:
              schema:
                type: object
                required: [result, lines]
                properties:
                  result: {type: object}
                  lines: {type: array, items: {type: string}}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/events:
    get:
      operationId: followEvents
      summary: Server-sent events, each with one line of JSON
      description: >-
        `status` (a Status) comes every second. With a job there are also `log` ({text}) and
        `progress` ({points: [{seconds, objective, bound}]}), both from the job's start, and `job`
        (a Job) every second until it has `ended`. The points are those of the job's latest run.
        A race's curves and a tuning run's report are in the Job.
        `restart` ({}) says that the job is run again: forget its log and points, which are sent again.
        `gone` ({}) says that it was deleted. `unreachable` ({message}) says that its home is lost or
        silent; the next `job` event says that it is back. The stream goes on until you close it or your
        login ends.
      parameters: [{name: job, in: query, schema: {type: string}}]
      responses:
        "200": {description: The stream, content: {text/event-stream: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}
components:
  securitySchemes:
    password: {type: http, scheme: basic, description: "A name and a password, or a personal key split at its colon"}
    token: {type: http, scheme: bearer}
  parameters:
    Id: {name: id, in: path, required: true, schema: {type: string}}
    User: {name: user, in: query, schema: {type: string}, description: For an administrator}
    FirstDay: {name: from, in: query, schema: {type: string, format: date}, description: "The first day; 29 days before the last unless given, and at most 730"}
    LastDay: {name: to, in: query, schema: {type: string, format: date}, description: The last day; today unless given}
    Zone: {name: zone, in: query, schema: {type: string, default: UTC}, description: "Where the days begin, such as Europe/Berlin"}
    Offset: {name: offset, in: query, schema: {type: integer, minimum: 0}}
    Limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 500, default: 50}}
  responses:
    Text: {description: Text in UTF-8, content: {text/plain: {schema: {type: string}}}}
    Job: {description: The job, content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}}
    Health:
      description: It is
      content: {application/json: {schema: {type: object, required: [status], properties: {status: {type: string}}}}}
    Submitted:
      description: The job is on disk
      content: {application/json: {schema: {type: object, required: [job], properties: {job: {type: string}}}}}
    Error:
      description: A refusal or failure. Another user's job gets the same answer as none
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error:
                type: object
                required: [code, name, message]
                properties:
                  code: {type: integer, description: The binary protocol's error code}
                  name: {type: string}
                  message: {type: string}
  schemas:
    Job:
      type: object
      required: [job, node, engine, engineVersion, status, hasSolution, objective, bound, gap, seconds, stoppedBy, warnings]
      properties:
        job: {type: string}
        node: {type: [string, "null"]}
        engine: {type: [string, "null"], description: "The one that gave the result or, until then, that of the latest attempt"}
        engineVersion: {type: [string, "null"]}
        status: {type: string, description: "QUEUED, RUNNING, FAILED, one of COPT's statuses such as OPTIMAL, or FEASIBLE for an iis or relax job that found nothing to explain"}
        hasSolution: {type: boolean}
        objective: {type: [number, "null"]}
        bound: {type: [number, "null"]}
        gap: {type: [number, "null"]}
        seconds: {type: [number, "null"]}
        stoppedBy: {type: [string, "null"]}
        warnings: {type: array, items: {type: string}}
        attempts: {type: integer}
        checked: {$ref: "#/components/schemas/Checked"}
        name: {type: string}
        sweep: {type: [string, "null"]}
        user: {type: string}
        parameters: {type: object, additionalProperties: {type: number}}
        submitted: {type: string, format: date-time}
        started: {type: [string, "null"], format: date-time}
        ended: {type: [string, "null"], format: date-time}
        place: {type: [integer, "null"], description: In the queue}
        reason: {type: [string, "null"], description: Why it waits}
        error: {type: [string, "null"], description: Why it failed}
        errorCode: {type: [integer, "null"]}
        home: {type: string, description: The address of the node that keeps it}
        action: {$ref: "#/components/schemas/Action"}
        origin: {type: [string, "null"], description: "The job that it is a copy or a part of, or that it explains. Null unless you may cancel and delete this one"}
        outcome: {$ref: "#/components/schemas/Outcome", description: "Null for a solve, and until an iis or relax job has ended"}
        wantedEngine: {type: string, description: "The engine that the job names, or an empty text for the default"}
        modelChecksum: {type: [string, "null"], description: Equal for jobs that were given the same file. Null for a job of release 0.1.0}
        direction: {type: [string, "null"], enum: [minimize, maximize, null], description: Known once there is a solution}
        iisJob: {type: [string, "null"], description: "Your latest job that finds this one's conflict. Absent in lists"}
        relaxJob: {type: [string, "null"], description: "Your latest job that finds this one's relaxation. Absent in lists"}
        part: {type: boolean, description: "Whether it is a racer or a trial of another job. Such a job is deleted when it ends, and has no model to download, copy or explain"}
        files: {type: array, items: {type: string}, description: "The names of a tuning run's models if it has several, and otherwise empty. Absent in lists"}
        raceWinner: {type: integer, description: "The winner's number. Only the result of a race has it"}
        race: {oneOf: [{$ref: "#/components/schemas/Race"}, {type: "null"}], description: "Null unless it is a race that has begun. Absent in lists"}
        tuning: {oneOf: [{$ref: "#/components/schemas/Tuning"}, {type: "null"}], description: Null unless it is a tuning run that has begun}
    Action:
      type: string
      enum: [solve, iis, relax, tune]
      description: >-
        A job with the action iis or relax explains why its model is infeasible, and one with tune searches for
        better parameters. Only a solve has a solution, objective, bound or gap
    Settings: {type: object, additionalProperties: {type: number}, description: Parameters by name}
    Race:
      type: object
      required: [winner, racers]
      properties:
        winner: {type: [integer, "null"], description: The number of the racer whose result is the job's}
        racers: {type: array, items: {$ref: "#/components/schemas/Racer"}}
    Racer:
      type: object
      required: [number, engine, variant, node, status, points]
      properties:
        number: {type: integer, description: Racer 1 is the solve as it was asked for}
        engine: {type: [string, "null"], description: Null while it waits for the default}
        variant: {$ref: "#/components/schemas/Settings", description: What it sets beyond the job's parameters}
        node: {type: [string, "null"]}
        status: {type: string, description: "WAITING, RUNNING, LOST, FAILED, UNSTARTED, a solver's status, or OVERTURNED if another racer's solution disproved its verdict"}
        points:
          type: array
          description: At most 100, of which the last is the latest
          items:
            type: object
            required: [seconds, objective, bound]
            properties:
              seconds: {type: number, description: Since the race began}
              objective: {type: [number, "null"]}
              bound: {type: [number, "null"]}
    Tuning:
      type: object
      required: [phase, seconds, allowedSeconds, trialsDone, trialsRunning, settingsTried, measure, rows, best, verdict, conclusion]
      properties:
        phase: {type: string, enum: [baseline, search, confirmation, done]}
        seconds: {type: number}
        allowedSeconds: {type: number}
        trialsDone: {type: integer}
        trialsRunning: {type: integer}
        settingsTried: {type: integer, description: Beside the defaults}
        measure: {type: string, enum: [time, gap, objective, bound], description: "What the scores are. A time is in seconds, and the others are taken at a trial's time limit"}
        rows: {type: array, items: {$ref: "#/components/schemas/TuningRow"}, description: "The defaults, then the other settings from the best down; 20 at most"}
        best: {$ref: "#/components/schemas/Settings", description: What /par holds}
        verdict:
          type: string
          enum: [defaults, unconfirmed, improved, noise]
          description: >-
            `defaults`: no setting is ahead of them. `unconfirmed`: one is ahead, but may only have been lucky.
            `improved`: it has also won on fresh seeds. `noise`: there its gain was within the noise, so the defaults are kept
        conclusion: {type: string, description: The verdict in sentences}
    TuningRow:
      type: object
      required: [changes, score, gain, trials, stopped, remark, chosen]
      properties:
        changes: {$ref: "#/components/schemas/Settings"}
        score: {type: [number, "null"]}
        gain: {type: [number, "null"], description: "The share by which it beats the defaults on the same seeds. A loss is negative"}
        trials: {type: integer}
        stopped: {type: integer, description: "Trials that were stopped as hopeless. With any, the true time is longer than the score"}
        remark: {type: [string, "null"]}
        chosen: {type: boolean}
    Reservation:
      type: object
      required: [name, tokens, users, userCount, group, repeat, zone, start, durationSeconds, leadSeconds, state, usedTokens, lackingTokens, occurrences]
      properties:
        name: {type: string}
        tokens: {type: integer}
        users: {type: array, items: {type: string}, description: "All of them for an administrator. Anyone else finds only their own name here, if it is theirs"}
        userCount: {type: integer}
        group: {type: string, description: Empty for any node}
        repeat: {type: string, enum: [once, daily, weekly]}
        zone: {type: string, description: The one whose clock the repeats follow}
        start: {type: string, format: date-time, description: The first ever}
        durationSeconds: {type: number}
        leadSeconds: {type: number}
        state: {type: string, enum: [pending, lead, active]}
        usedTokens: {type: integer, description: "Held by its users; 0 unless it is active"}
        lackingTokens: {type: integer, description: "Still held by others, or on no node; 0 unless it is active"}
        occurrences:
          type: array
          description: The present or next one, then all that start within 14 days
          items:
            type: object
            required: [leadStart, start, end]
            properties:
              leadStart: {type: string, format: date-time}
              start: {type: string, format: date-time}
              end: {type: string, format: date-time}
    Outcome:
      type: [string, "null"]
      enum: [found, feasible, impossible, unknown, null]
      description: >-
        `found`: there is a conflict or a relaxation to show. `feasible`: the model needs no explanation.
        `impossible`: no change of bounds makes it feasible. `unknown`: the search ended before it could tell
    Explanation:
      type: object
      required: [action, outcome, total, more, minimal, amount, items]
      properties:
        action: {$ref: "#/components/schemas/Action"}
        outcome: {$ref: "#/components/schemas/Outcome"}
        total: {type: integer, description: How many items match}
        more: {type: boolean}
        minimal: {type: [boolean, "null"], description: "Whether the conflict is known to have no needless item, or the relaxation to be the least. Null if none was found"}
        amount: {type: [number, "null"], description: The sum of a relaxation's changes}
        items:
          type: array
          items:
            type: object
            required: [kind, name, side, lower, upper, change]
            properties:
              kind: {type: string, description: "row, bound (of the column with that name), or another kind of constraint, such as sos or indicator"}
              name: {type: string}
              side: {type: [string, "null"], enum: [lower, upper, both, null]}
              lower: {type: [number, "null"], description: The model's; null if it is infinite}
              upper: {type: [number, "null"]}
              change: {type: [number, "null"], description: "What a relaxation adds to that side, so negative for a lower one"}
    ParameterList:
      type: object
      required: [engine, engineVersion, defaultEngine, engines, parameters, missing]
      properties:
        engine: {type: [string, "null"], description: "Null, with no parameters, while no node that has the engine answers"}
        engineVersion: {type: [string, "null"]}
        defaultEngine: {type: string, description: What a job gets that names none}
        engines: {type: array, items: {type: string}, description: "Such as highs:1.12.0; by name, and each name's newest first"}
        parameters: {type: array, items: {$ref: "#/components/schemas/EngineParameter"}, description: The common ones first}
        missing: {type: array, items: {$ref: "#/components/schemas/MissingNode"}}
    EngineParameter:
      type: object
      required: [name, integer, default, minimum, maximum, meaning]
      properties:
        name: {type: string}
        integer: {type: boolean}
        default: {type: number}
        minimum: {type: number}
        maximum: {type: number}
        meaning: {type: string}
    Checked:
      type: [string, "null"]
      enum: [certificate, second search, solution, null]
      description: What backs the status, apart from the solver's word. Null if nothing does
    Tokens:
      type: object
      required: [used, total]
      properties: {used: {type: integer}, total: {type: integer}}
    MissingNode:
      type: object
      description: A node whose part a list or a sum lacks
      required: [node, reason]
      properties:
        node: {type: string}
        reason: {type: string, description: "A clause, such as: it does not answer"}
    Cluster:
      type: object
      required: [time, node, version, parent, tokens, waiting, nodes, holders, provision]
      properties:
        time: {type: string, format: date-time}
        node: {type: string, description: The one that answers}
        version: {type: string}
        parent:
          type: [object, "null"]
          description: Null at a root
          required: [node, linked, since, reason]
          properties:
            node: {type: string}
            linked: {type: boolean}
            since: {type: string, format: date-time, description: When the link was made or lost}
            reason: {type: [string, "null"], description: Why there is no link}
        tokens:
          type: object
          description: Those of all nodes that are not lost
          required: [used, total, free]
          properties:
            used: {type: integer}
            total: {type: integer}
            free: {type: integer, description: Those that can be given out now}
        waiting: {type: integer}
        nodes: {type: array, items: {$ref: "#/components/schemas/ClusterNode"}, description: Each parent before its children}
        holders: {type: array, items: {$ref: "#/components/schemas/Holder"}}
        provision: {oneOf: [{$ref: "#/components/schemas/Provision"}, {type: "null"}]}
    ClusterNode:
      type: object
      required: [node, name, parent, own, state, heard, old, lost, tokens, waiting, engines, groups, load, draining]
      properties:
        node: {type: string, description: Its address}
        name: {type: string, description: What the ids of its jobs and sessions begin with}
        parent: {type: [string, "null"], description: Null for the node that answers}
        own: {type: boolean, description: Whether it is the node that answers}
        state: {type: string, enum: [ready, full, noTokens, draining, lowMemory, silent, lost]}
        draining: {type: boolean}
        heard: {type: string, format: date-time, description: When its last news came}
        old: {type: boolean, description: Whether its figures and holders are only those last heard}
        lost:
          type: [object, "null"]
          required: [since, reason]
          properties: {since: {type: string, format: date-time}, reason: {type: string}}
        tokens: {$ref: "#/components/schemas/Tokens", description: "After settoken, more may be used than it has"}
        waiting: {type: integer, description: Requests that came in there}
        engines: {type: array, items: {type: string}}
        groups: {type: array, items: {type: string}}
        load:
          type: [object, "null"]
          description: Shares from 0 to 1. A node with no link does not measure them
          required: [cpu, memory]
          properties: {cpu: {type: number}, memory: {type: number}}
    Holder:
      type: object
      description: A session, or one node's part of an allocation
      required: [node, session, kind, user, machine, tokens, allocation, state, engine, seconds, job, name, objective, bound, gap, memoryMegabytes, callbackSeconds, old]
      properties:
        node: {type: string}
        session: {type: string, description: What endsession takes}
        kind: {$ref: "#/components/schemas/RequestKind"}
        user: {type: string}
        machine: {type: string}
        tokens: {type: integer}
        allocation: {type: [string, "null"], description: "The allocation whose token this session uses, which gets the token back when it ends"}
        state: {type: string, enum: [idle, uploading, solving, callback, orphaned, stopping, stuck, allocation]}
        engine: {type: string}
        seconds: {type: number, description: "Of the running job, or else since the last one or since an allocation began"}
        job: {type: [string, "null"], description: "The running job, as interrupt takes it. For a batch job, its own id"}
        name: {type: [string, "null"], description: The model's}
        objective: {type: [number, "null"]}
        bound: {type: [number, "null"]}
        gap: {type: [number, "null"]}
        memoryMegabytes: {type: [number, "null"]}
        callbackSeconds: {type: [number, "null"], description: How long it has waited for its client's callback}
        old: {type: boolean}
    RequestKind: {type: string, enum: [interactive, batch, allocation]}
    Status:
      type: object
      required: [time, node, version, draining, nodes, tokens, treeTokens, waiting, endedJobs, memory, treeWaiting, treeEndedJobs, lostNodes, silentNodes, parentLost]
      properties:
        time: {type: string, format: date-time}
        node: {type: string}
        version: {type: string}
        draining: {type: boolean}
        nodes: {type: integer, description: This node and those linked below it}
        tokens: {$ref: "#/components/schemas/Tokens", description: This node's}
        treeTokens: {$ref: "#/components/schemas/Tokens", description: Those of the nodes that are counted}
        waiting: {type: integer, description: Requests that came in at this node}
        endedJobs: {type: integer, description: "This node's, since its daemon started"}
        treeWaiting: {type: integer, description: In the cluster}
        treeEndedJobs: {type: integer, description: "In the cluster, since this daemon started"}
        lostNodes: {type: integer}
        silentNodes: {type: integer, description: Those that are linked and do not answer}
        parentLost: {type: boolean, description: Whether this node has a parent and no link to it}
        parentLinked: {type: boolean}
        memory:
          type: object
          required: [usedMegabytes, totalMegabytes, guard, soft, hard, fatal, evictions]
          properties:
            usedMegabytes: {type: integer}
            totalMegabytes: {type: integer}
            guard: {type: string, enum: ["OFF", OK, SOFT, HARD, FATAL]}
            soft: {type: number}
            hard: {type: number}
            fatal: {type: number}
            evictions: {type: integer}
    Node:
      type: object
      required: [node, parent]
      properties:
        node: {type: string}
        parent: {type: [string, "null"]}
        error: {type: string, description: "Why it gave no answer, in place of the fields below"}
        availableTokens: {type: integer}
        totalTokens: {type: integer}
        engines: {type: array, items: {type: string}}
        groups: {type: array, items: {type: string}}
        paused: {type: array, items: {type: string}, description: Why it admits no new session}
        load:
          type: object
          description: Shares from 0 to 1, except for jobs, which counts new sessions
          properties: {cpu: {type: number}, memory: {type: number}, jobs: {type: number}, disk: {type: number}, network: {type: number}}
        provision: {$ref: "#/components/schemas/Provision"}
    Provision:
      type: object
      description: At a root that submits nodes to Slurm. A text that does not apply is empty
      required: [maxNodes, allocations, outage, failure, pauseSeconds]
      properties:
        maxNodes: {type: integer}
        allocations:
          type: array
          items:
            type: object
            required: [id, name, state, reason, address]
            properties:
              id: {type: string}
              name: {type: string}
              state: {type: string, description: "Slurm's, like the reason"}
              reason: {type: string}
              address: {type: string, description: "Of its node, while that is in the tree"}
        outage: {type: string, description: Why Slurm cannot be asked}
        failure: {type: string, description: "The last one, until a node joins"}
        pauseSeconds: {type: integer, description: How long nothing is submitted because of it}
    QueueEntry:
      type: object
      required: [place, job, priority, user, machine, engine, waitSeconds, reason, node, session, kind, tokens, name]
      properties:
        place: {type: integer, description: "In the queue of the whole tree. For a request that came in below the root, a place after the tenth is right to within 10%"}
        node: {type: string, description: Where it came in}
        session: {type: string, description: What endsession takes. A batch job is cancelled by its id instead}
        kind: {$ref: "#/components/schemas/RequestKind"}
        tokens: {type: integer}
        name: {type: [string, "null"], description: A batch job's}
        address: {type: string, description: The client's}
        job: {type: [string, "null"], description: Null for an interactive session}
        priority: {type: integer}
        user: {type: string}
        machine: {type: string}
        engine: {type: [string, "null"], description: Null for the default}
        waitSeconds: {type: number}
        reason: {type: string}
    Usage:
      type: object
      description: One user's sums. A job counts on the day of its end
      required: [user, jobs, failed, waitSeconds, seconds, peakMegabytes, tokenSeconds]
      properties:
        user: {type: string}
        jobs: {type: integer}
        failed: {type: integer}
        waitSeconds: {type: number}
        seconds: {type: number, description: Of solving}
        peakMegabytes: {type: [number, "null"]}
        tokenSeconds: {type: number, description: "Tokens times the seconds that they were held, idle or not"}
    UsageReport:
      type: object
      required: [from, to, zone, users, days, missing]
      properties:
        from: {type: string, format: date}
        to: {type: string, format: date}
        zone: {type: string}
        users: {type: array, items: {$ref: "#/components/schemas/Usage"}, description: "Over all the days, the most solving time first"}
        days:
          type: array
          description: Each day from the first to the last
          items:
            type: object
            required: [day, users]
            properties:
              day: {type: string, format: date}
              users: {type: array, items: {$ref: "#/components/schemas/Usage"}}
        missing: {type: array, items: {$ref: "#/components/schemas/MissingNode"}}
    HistoryEntry:
      type: object
      required: [job, kind, user, machine, address, node, engine, ended, waitSeconds, seconds, peakMegabytes, status, stoppedBy, attempts, checked, name, action, objective, gap, hasLog, loop, solves, totalSeconds]
      properties:
        job: {type: string}
        kind: {type: string, enum: [batch, interactive]}
        user: {type: string}
        machine: {type: string}
        address: {type: string}
        node: {type: [string, "null"]}
        engine: {type: [string, "null"]}
        ended: {type: string, format: date-time}
        waitSeconds: {type: number}
        seconds: {type: number}
        peakMegabytes: {type: [number, "null"]}
        status: {type: string}
        stoppedBy: {type: [string, "null"]}
        attempts: {type: integer}
        checked: {$ref: "#/components/schemas/Checked"}
        name: {type: [string, "null"], description: "The model's, or its file's"}
        action: {type: string, enum: [solve, iis, relax, tune]}
        objective: {type: [number, "null"], description: Only a solve has one}
        gap: {type: [number, "null"]}
        hasLog: {type: boolean, description: "Whether /history/{id}/log has its log. A batch job's is at /jobs/{id}/log"}
        loop: {type: [string, "null"], description: "What loop= takes, if the entry stands for several solves"}
        solves: {type: integer, description: "How many solves the entry stands for; 1 unless fold=true. The other fields are those of the last"}
        totalSeconds: {type: number, description: Of all those solves}
