# mien for doors with network cameras. docs/containers.md says how to run it.
FROM docker.io/library/golang:1.27-trixie AS build
WORKDIR /src
COPY . .
# Without the standard models the build fails, where make alone would take the fallback.
ARG MODELS=
RUN make setup programs models MODELS="$MODELS" && test ! -e build/share/mien/fallback

FROM docker.io/library/debian:trixie-slim
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates tzdata libopencv-dnn410 libopencv-objdetect410 libopencv-videoio410 libheif1 libheif-plugin-libde265 \
 && rm -r /var/lib/apt/lists \
 && useradd --system --uid 900 mien \
 && install -d -o mien -m 700 /var/lib/mien \
 && install -d -o mien /run/mien
COPY --from=build /src/build/bin/miend /src/build/bin/mien /usr/local/bin/
COPY --from=build /src/build/share/mien /usr/local/share/mien
COPY --from=build /src/systemd/host/model-licences /src/LICENSE /usr/local/share/doc/mien/
USER mien
VOLUME /var/lib/mien
CMD ["miend"]
