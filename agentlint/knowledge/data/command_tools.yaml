# Commands, classed like tools: by what they are for, and not by what odd arguments can make of them.
#
# Each service (whose credential the command uses, or `local`) maps capabilities to commands. In a command, `a|b` is
# either word. A command that leaves the sender no argument to choose loses `egress`.

github:
  ingest read:
    - gh issue view|list|status
    - gh pr view|list|diff|status
    - gh discussion view|list
    - gh gist view|list
    - gh release view
    - gh repo view
    - gh run view
    - gh project item-list
    - gh search|status
  read:
    - gh auth token
    - gh variable get|list
  write egress:
    - gh issue create|new|comment|edit|close|reopen
    - gh pr create|new|comment|review|edit|close|reopen
    - gh discussion create|comment|edit
    - gh gist create|new|edit
    - gh release create|new|edit|upload
    - gh repo create|new|edit
    - gh project item-create|item-edit
    - gh workflow run
    - gh secret|variable set
  write:
    - gh issue delete|lock|unlock|pin|unpin|transfer|develop
    - gh pr merge|ready|checkout|lock|unlock|update-branch
    - gh label create|edit|delete
    - gh release delete|download
    - gh repo clone|fork|delete|archive|rename|sync
    - gh run rerun|cancel|delete|download
  ingest read write egress: [gh api]

gitlab:
  ingest read:
    - glab issue|incident view|list
    - glab mr view|list|diff
    - glab ci trace|view
    - glab release|repo view
  write egress:
    - glab issue|mr create|new|note|comment|update
    - glab incident note|comment
    - glab snippet|release|repo create
    - glab release upload
    - glab variable set|update
  write:
    - glab issue|mr close|reopen|delete
    - glab mr merge|approve|rebase|checkout
  read: [glab variable get|list|export]
  ingest read write egress: [glab api]

git:
  write egress: [git push, jj git push, hg push]

trackers:
  ingest read:
    - jira issue view|list
    - acli jira workitem view|search
    - az boards work-item show
    - az repos pr show|list
    - linear issue view|list
  write:
    - jira issue create|edit|comment|move
    - acli jira workitem create|edit|comment
    - az boards work-item create|update
    - az repos pr create|update

registries:
  write egress:
    - npm|pnpm|yarn|bun|deno|jsr|cargo|uv|poetry|hatch|flit|pdm|vsce|ovsx publish
    - yarn npm publish
    - twine upload
    - python -m twine upload
    - gem|docker|podman|helm|oras|nuget push
    - dotnet nuget push
    - mvn deploy
    - hf|huggingface-cli upload

clouds:
  write egress:
    - aws s3 cp|mv|sync
    - aws s3api put-object|copy-object
    - aws lambda invoke|update-function-code
    - gsutil cp|mv|rsync
    - gcloud storage cp|mv|rsync
    - gcloud run|functions|app deploy
    - az storage blob upload|upload-batch
    - azcopy copy|sync
    - rclone copy|copyto|move|moveto|sync|rcat
    - vercel|netlify|firebase|fly|flyctl|wrangler deploy
    - wrangler pages deploy
  egress:
    - aws sns publish
    - aws sqs send-message
    - aws ses|sesv2 send-email
    - aws ses send-raw-email
    - gcloud pubsub topics publish
  ingest read:  # Logs and queues hold what outsiders sent.
    - aws logs tail|get-log-events|filter-log-events
    - aws sqs receive-message
    - gcloud logging read
    - kubectl|heroku|vercel|fly|flyctl logs
  read:
    - aws s3 ls
    - aws s3api get-object
    - aws secretsmanager get-secret-value
    - aws ssm get-parameter|get-parameters|get-parameters-by-path
    - gcloud secrets versions access
    - gcloud auth print-access-token
    - gcloud storage cat|ls
    - gsutil cat|ls
    - az keyvault secret show
    - kubectl get|describe
    - vault read
    - vault kv get
    - op read
    - op item get
  write:
    - aws s3 rm|rb
    - gsutil rm
    - gcloud storage rm
    - kubectl apply|create|delete|patch|replace|scale
    - helm install|upgrade|uninstall
    - terraform|tofu apply|destroy
    - pulumi up|destroy

mail:
  egress:
    - mail|mailx|sendmail|msmtp|mutt|neomutt|swaks|send-mailmessage
    - himalaya message send
    - gog gmail send
  ingest read:
    - himalaya message read
    - himalaya envelope list
    - notmuch show|search
    - gog gmail search|get

local:
  read: [cat|head|tail|grep|rg|printenv|get-content]
  write:
    - rm|rmdir|mv|cp|tee|dd|ln|chmod|chown|truncate|install|patch|sed|tar|unzip
    - git add|apply|checkout|clean|commit|merge|rebase|reset|restore|rm
