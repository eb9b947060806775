# Keeps the official image's contract, and offers nothing more that the product could come to need.
FROM botharness-test-chrome-base
RUN useradd --uid 911 --user-group --home-dir /config abc && mkdir -p /config /tmp/.X11-unix \
    && chmod 1777 /tmp/.X11-unix
# Or Chrome and Openbox would each scan the fonts at every start.
RUN fc-cache --force --system-only
COPY init /init
ENV HOME=/config DISPLAY=:1
VOLUME /config
EXPOSE 3000
ENTRYPOINT ["tini", "--", "bash", "/init"]
