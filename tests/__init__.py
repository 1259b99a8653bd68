from tierone.cli.startup import defer_validators

defer_validators()  # As the command does.
