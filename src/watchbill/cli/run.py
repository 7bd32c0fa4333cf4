import click


@click.command()
def run() -> None:
    """Run the operator."""
