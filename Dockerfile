FROM python:3.11-slim

COPY . /src
RUN pip install --no-cache-dir /src \
    && rm -r /src \
    && useradd --system --uid 999 picket \
    && install -d -o picket -m 0700 /var/lib/picket

USER picket
WORKDIR /var/lib/picket
ENV PICKET_DATA_DIR=/var/lib/picket
VOLUME /var/lib/picket
ENTRYPOINT ["picket"]
