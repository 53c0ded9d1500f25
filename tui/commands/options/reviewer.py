import click

new_reviewer_option = click.option(
    "--new-reviewer", is_flag=True, help="The reviewer is someone new, though their name is like another's."
)
