FROM python:3.11-slim-trixie AS build
RUN python -m venv /opt/belfry
WORKDIR /source
COPY requirements/run.txt requirements/run.txt
RUN /opt/belfry/bin/pip install --no-cache-dir --no-deps --requirement requirements/run.txt
COPY . .
RUN /opt/belfry/bin/pip install --no-cache-dir --no-deps .
# A smaller image names fewer: --build-arg EXTRAS=s3
ARG EXTRAS="anymail,apns,fcm,s3,slack,sms"
RUN /opt/belfry/bin/pip install --no-cache-dir --constraint requirements/dev.txt ".[$EXTRAS]"

FROM python:3.11-slim-trixie
# pg_dump and pg_restore 17, for `belfry backup` and `belfry restore`.
RUN apt-get update && apt-get install --yes --no-install-recommends postgresql-client && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --no-create-home belfry && install --directory --owner belfry --mode 700 /data
COPY --from=build /opt/belfry /opt/belfry
ENV PATH=/opt/belfry/bin:$PATH PYTHONUNBUFFERED=1 BELFRY_DATA_DIR=/data
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=8s --start-period=30s \
    CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/readyz', timeout=7)"]
ENTRYPOINT ["belfry"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
