# docker build --tag bearings .
# docs/deployment.md says how to train and serve with it.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
WORKDIR /src
COPY deploy/install-packages.sh deploy/packages.txt deploy/
RUN deploy/install-packages.sh build
COPY . .
RUN cmake --preset release -DBEARINGS_TESTS=OFF \
 && cmake --build --preset release --parallel "$(nproc)" \
 && deploy/packaging/image-root.sh build /image

# The programs, the libraries that they load and their licences. There is no shell.
FROM scratch
COPY --from=build /image /
ENV PATH=/usr/bin \
    BEARINGS_MODELS=/data/models \
    BEARINGS_LISTEN=0.0.0.0:50051 \
    BEARINGS_HTTP=0.0.0.0:8080
USER 10001:10001
WORKDIR /data
EXPOSE 50051 8080
HEALTHCHECK --interval=10s --timeout=10s --start-period=5m CMD ["bearings-server", "health"]
ENTRYPOINT ["bearings-server"]
CMD ["serve"]
