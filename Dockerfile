# This image has not been built or tried.
FROM python:3.11-slim
COPY . /src
RUN pip install --no-cache-dir '/src[postgres,hindsight]' && useradd --create-home tierone && install -d -o tierone /data
USER tierone
WORKDIR /data
# Downloads the models now, so that a container starts quickly and needs no network.
RUN TIERONE_HOME=/tmp/warm tierone learn && rm -r /tmp/warm
ENV TIERONE_HOME=/data
EXPOSE 8000
ENTRYPOINT ["tierone"]
CMD ["serve", "--host", "0.0.0.0"]
