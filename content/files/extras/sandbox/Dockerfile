# The loop's sandbox. Add whatever else the commands in AGENTS.md need.
FROM node:22-bookworm

RUN apt-get update \
 && apt-get install -y --no-install-recommends jq procps \
 && rm -rf /var/lib/apt/lists/*
RUN npm install -g @anthropic-ai/claude-code

# run.sh uses your user id, so that the files stay yours. Any id can write to this home.
RUN install -d -m 1777 /home/ralph \
 && git config --system safe.directory /project

# Not in git's system settings, which some agents tell git to ignore.
ENV GIT_AUTHOR_NAME=Ralph GIT_AUTHOR_EMAIL=ralph@localhost
ENV GIT_COMMITTER_NAME=Ralph GIT_COMMITTER_EMAIL=ralph@localhost

# No git credentials come in: review the commits, and push from outside.
ENV HOME=/home/ralph RALPH_PUSH=0 IS_SANDBOX=1
USER node
WORKDIR /project
CMD ["./loop.sh"]
