from induce.cli.main import run

run()
