from driving import running
from releases import write_rf2


def test_the_command_prints_a_tree(cli):
    shown = cli("concept", "statins").stdout
    assert "lipid-lowering drug" in shown
    assert "├─ atorvastatin\n│  └─ Caduet" in shown
    assert "Normal: 0.6 to 1.3" in cli("concept", "serum", "creatinine").stdout


def test_a_misspelt_term_gets_a_suggestion(cli):
    assert "Did you mean asthma" in cli("concept", "astma", exits=1).stderr


async def test_browsing_and_loading_by_keyboard(study):
    async with running(study) as user:
        await user.press("go:concepts")
        await user.type("[/] hart attack")
        await user.until("No concept has this term")
        await user.type("heart attack")
        await user.until("D009203")
        assert "NSTEMI" in user.screen
        assert "apicobasal" not in user.screen

        await user.press("enter", "ctrl+o", "1")
        await user.type("missing.zip")
        await user.press("enter")
        assert "Nothing was loaded" in user.screen
        await user.type(write_rf2("release"))
        await user.press("enter")
        await user.until("apicobasal cardiac necrosis")
        assert "Terminology: SNOMED CT" in user.screen

        await user.press("v")
        assert "acute coronary syndrome" in user.screen.splitlines()[4]
        await user.press("ctrl+o", "2")
        assert "Terminology: built-in" in user.screen
