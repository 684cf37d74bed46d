"""What `framasi check` finds out about a study before anyone is paid."""
