# docker build --tag bearings .
# docker run --rm --volume "$PWD:/data" --user "$(id -u)" bearings train survey.csv --out models/site.model
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
WORKDIR /src
COPY deploy/install-packages.sh deploy/packages.txt deploy/
RUN deploy/install-packages.sh build
COPY . .
RUN cmake --preset release -DBEARINGS_TESTS=OFF && cmake --build --preset release --parallel "$(nproc)"
# Only the libraries that the programs load: their packages would also bring Mesa and LLVM.
RUN mkdir -p /out/bin /out/lib \
 && install --strip build/bin/* /out/bin \
 && ldd build/bin/* | awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|rt|pthread|resolv)\.so/ { print $3 }' | sort -u \
    | xargs cp --dereference --target-directory /out/lib

FROM ${BASE}
COPY --from=build /out /usr/local
RUN ldconfig && useradd --uid 10001 --no-create-home bearings && install -d -o bearings /data
USER 10001
WORKDIR /data
EXPOSE 50051
ENTRYPOINT ["bearings-server"]
CMD ["--help"]
