github-actions.broken-workflow: {message: "GitHub is likely to reject the workflow, and its agents were not analysed."}
