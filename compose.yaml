# An example for doors with RTSP cameras. docs/containers.md says how to use it.
services:
  mien:
    build: {context: ., dockerfile: Containerfile}
    restart: unless-stopped
    # The config's [web] and [mqtt] then mean this machine's own addresses.
    network_mode: host
    environment:
      TZ: Etc/UTC # for the doors' hours
    volumes:
      - /etc/mien:/etc/mien:ro
      - state:/var/lib/mien
    read_only: true
    tmpfs: ["/run/mien:uid=900"]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ulimits: {core: 0} # a dump would hold faces and the key
    healthcheck:
      test: [CMD, mien, status]

volumes:
  state:
