FROM python:3.12-slim

ENV PYTHONUNBUFFERED=1 \
    REDSCIENCE_HOME=/home/redscience/data \
    NUMBA_CACHE_DIR=/home/redscience/kernels

RUN apt-get update && apt-get install -y --no-install-recommends bubblewrap && rm -r /var/lib/apt/lists

# The libraries change seldom, so they get a layer of their own.
COPY requirements.txt requirements-lock.txt /src/
RUN pip install --no-cache-dir --requirement /src/requirements.txt --constraint /src/requirements-lock.txt
COPY . /src/
RUN pip install --no-cache-dir --no-deps /src && rm -r /src && useradd --create-home redscience

USER redscience
WORKDIR /home/redscience
# Compiled here, on all cores, so that a container starts at once. On another model of processor the site
# compiles again in the background.
RUN python -m players.precompile

EXPOSE 8000
ENTRYPOINT ["redscience"]
CMD ["serve", "--host", "0.0.0.0", "--workers", "0"]
