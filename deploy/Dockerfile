FROM python:3.11-slim-bookworm AS build
RUN python -m venv /opt/zonekeeper
WORKDIR /source
COPY requirements.txt .
RUN /opt/zonekeeper/bin/pip install --no-cache-dir --requirement requirements.txt
COPY . .
RUN /opt/zonekeeper/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --user-group --home-dir /data --no-create-home zonekeeper \
    && install --directory --owner zonekeeper --group zonekeeper --mode 0700 /data
COPY --from=build /opt/zonekeeper /opt/zonekeeper
ENV PATH=/opt/zonekeeper/bin:$PATH PYTHONUNBUFFERED=1 ZONEKEEPER_DATA_DIR=/data
USER zonekeeper
VOLUME /data
EXPOSE 8000
CMD ["zonekeeper", "serve", "--host", "0.0.0.0"]
