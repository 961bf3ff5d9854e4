"""What is kept on disk: saved runs, drafts, logs and exports."""
