# From the project's root: docker build -f docker/Dockerfile -t riposte .
ARG BASE=debian:12-slim

FROM $BASE AS build
RUN apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
    ca-certificates cmake dpkg-dev file g++ libboost1.81-dev libcli11-dev libexpected-dev libfmt-dev \
    libhwy-dev liblua5.4-dev libprotobuf-dev libpugixml-dev librecast-dev libspdlog-dev libssl-dev libstb-dev \
    libtinygltf-dev libtinyobjloader-dev libtomlplusplus-dev libwslay-dev libzstd-dev ninja-build \
    nlohmann-json3-dev nodejs npm prometheus-cpp-dev protobuf-compiler zlib1g-dev
COPY . /source
WORKDIR /source
RUN cmake -B /build -G Ninja -DRIPOSTE_TESTS=OFF -DRIPOSTE_PAGE=ON \
      -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=32 \
    && cmake --build /build -j "$(nproc)" \
    && cpack --config /build/CPackConfig.cmake -B /packages

FROM $BASE
RUN --mount=type=bind,from=build,source=/packages,target=/packages \
    apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
       ca-certificates curl /packages/riposte_*.deb \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt/* \
    && useradd --uid 10001 --create-home --home-dir /data riposte
USER 10001
WORKDIR /data
# Beyond loopback, each port needs its key or RIPOSTE_INSECURE.
ENV RIPOSTE_BIND=0.0.0.0 RIPOSTE_ADMIN_BIND=0.0.0.0
EXPOSE 7777/tcp 7777/udp 7778 7779
HEALTHCHECK --interval=10s --timeout=5s --start-period=1m \
    CMD curl -fsSk "http${RIPOSTE_TLS_CERT_FILE:+s}://127.0.0.1:${RIPOSTE_ADMIN_PORT:-7779}/healthz" || exit 1
ENTRYPOINT ["riposte"]
CMD ["serve"]
