FROM python:3.12-slim AS build
COPY . /source
RUN python -m venv /opt/wordprint && /opt/wordprint/bin/pip install --no-cache-dir /source

FROM python:3.12-slim
COPY --from=build /opt/wordprint /opt/wordprint
RUN useradd --create-home --uid 1000 wordprint && install --directory --owner wordprint /archive /data
ENV PATH=/opt/wordprint/bin:$PATH WORDPRINT_ARCHIVE=/archive
USER wordprint
WORKDIR /data
ENTRYPOINT ["wordprint"]
CMD ["--help"]
