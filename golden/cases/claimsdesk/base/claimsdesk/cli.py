import click

from .claims import Desk
from .errors import DeskError
from .money import format_amount, parse_amount
from .store import Store


@click.group()
@click.option("--db", default="desk.db", help="Path of the database.")
@click.pass_context
def main(context, db):
    store = Store(db)
    context.call_on_close(store.close)
    context.obj = Desk(store)


@main.command()
@click.argument("owner")
@click.argument("category")
@click.argument("amount")
@click.pass_obj
def add(desk, owner, category, amount):
    """File a draft claim."""
    try:
        click.echo(f"claim {desk.create(owner, category, parse_amount(amount))}")
    except DeskError as error:
        raise click.ClickException(str(error)) from error


@main.command("list")
@click.pass_obj
def list_claims(desk):
    """Show claims."""
    for claim in desk.listing():
        click.echo(f"{claim['id']} {claim['owner']} {format_amount(claim['cents'])} {claim['state']}")
