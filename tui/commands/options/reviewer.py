import click

reviewer_option = click.option(
    "--reviewer", metavar="NAME", help="Who is labelling.  [default: the name that the app asked for]"
)
new_reviewer_option = click.option(
    "--new-reviewer", is_flag=True, help="The reviewer is someone new, though their name is like another's."
)
