from colt_verify.cli.least import threshold_command

command = threshold_command("greatest", "Find the greatest value up to which a claim holds.")
