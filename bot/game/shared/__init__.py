"""What both games have: people, proposals, voting, attributes, draws and tasks."""
