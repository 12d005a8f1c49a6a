"""Links GitHub Actions workflows to the files that they use, and makes an agent of each agent step."""
