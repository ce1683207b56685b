# The loop's sandbox. Add whatever else the commands in AGENTS.md need.
FROM node:22-bookworm

RUN apt-get update \
 && apt-get install -y --no-install-recommends jq \
 && rm -rf /var/lib/apt/lists/*
RUN npm install -g @anthropic-ai/claude-code

# run.sh uses your user id, so that the files stay yours. Any id can write to this home.
RUN install -d -m 1777 /home/ralph \
 && git config --system user.name Ralph \
 && git config --system user.email ralph@localhost \
 && git config --system safe.directory /project

# No git credentials come in: review the commits, and push from outside.
ENV HOME=/home/ralph RALPH_PUSH=0
USER node
WORKDIR /project
CMD ["./loop.sh"]
