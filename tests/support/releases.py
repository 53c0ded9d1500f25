"""A made-up release of SNOMED CT, in RF2 and in UMLS form. Its codes are invented, but for ABDOMINAL's root."""

from pathlib import Path

# Code, fully specified name, parent, synonyms.
CONCEPTS = [
    ("1001", "SNOMED CT Concept (SNOMED RT+CTV3)", None, []),
    ("1002", "Clinical finding (finding)", "1001", []),
    ("1003", "Myocardial infarction (disorder)", "1002", ["MI - Myocardial infarction", "Myocardial necrosis event"]),
    ("1004", "Apicobasal cardiac necrosis (disorder)", "1003", ["Zébra heart", "ZHS", "Cold"]),
    ("1005", "History of myocardial infarction (situation)", "1001", []),
    ("1006", "Diabetes mellitus (disorder)", "1002", []),
    ("1007", "Gestational diabetes (disorder)", "1006", []),
    ("1008", "Diabetes mellitus type 2 (disorder)", "1006", []),
    ("1009", "Aspirin therapy (procedure)", "1001", []),
    ("1010", "Hemicolectomy (procedure)", "1001", []),
    ("1011", "Quibble operation (procedure)", "1001", []),
    ("1012", "Radical gastroquibbling (procedure)", "1011", []),
    ("161617006", "History of major abdominal surgery (situation)", "1001", []),
    ("1013", "History of quibble operation (situation)", "161617006", []),
    ("1014", "History of zorbectomy (situation)", "161617006", ["H/O: zorb removal"]),
    ("1015", "Family history of blorpectomy (situation)", "161617006", []),
]
RETIRED = ("1099", "Outmoded heart trouble (disorder)", "1003", [])


def cui(code):
    return f"C999{code}"


def write_rf2(folder):
    columns = {
        "Concept_Snapshot": "definitionStatusId",
        "Description_Snapshot-en": "conceptId languageCode typeId term caseSignificanceId",
        "Relationship_Snapshot": "sourceId destinationId relationshipGroup typeId characteristicTypeId modifierId",
    }
    tables = {table: [f"id effectiveTime active moduleId {own}".split()] for table, own in columns.items()}
    concepts, descriptions, relationships = tables.values()
    for code, name, parent, synonyms in [*CONCEPTS, RETIRED]:
        common = ["20990101", "0" if code == RETIRED[0] else "1", "9"]
        concepts.append([code, *common, "9"])
        for number, term in enumerate([*synonyms, name]):
            kind = "900000000000003001" if term == name else "900000000000013009"
            descriptions.append([f"{code}{number}", *common, code, "en", kind, term, "9"])
        if parent:
            relationships.append([f"{code}0", *common, code, parent, "0", "116680003", "9", "9"])
    relationships.append(["77", "20990101", "1", "9", "1009", "1003", "0", "363702006", "9", "9"])
    files = {f"Snapshot/Terminology/sct2_{table}_INT_20990101.txt": rows for table, rows in tables.items()}
    return _write(folder, files, "\t", "\r\n")


def write_umls(folder):
    def atom(concept, aui, source, kind, code, term, suppress="N", language="ENG"):
        return [
            concept,
            language,
            "P",
            "L",
            "PF",
            "S",
            "Y",
            aui,
            "",
            code,
            "",
            source,
            kind,
            code,
            term,
            "9",
            suppress,
            "",
        ]

    atoms = [
        atom("C1", "A1", "SRC", "RPT", "V-SRC", "Source Terminology"),
        atom("C2", "A2", "SRC", "RPT", "V-SNOMEDCT_US", "US Edition of SNOMED CT"),
        atom("C3", "A3", "MSHXXX", "MH", "D1", "Un autre vocabulaire", language="XXX"),
    ]
    relations = []
    for code, name, parent, synonyms in [*CONCEPTS, RETIRED]:
        suppress = "O" if code == RETIRED[0] else "N"
        terms = [("PT", name.rpartition(" (")[0]), ("FN", name), *(("SY", synonym) for synonym in synonyms)]
        for number, (kind, term) in enumerate(terms):
            atoms.append(atom(cui(code), f"A{code}{number}", "SNOMEDCT_US", kind, code, term, suppress))
        above = (cui(parent), f"A{parent}0") if parent else ("C2", "A2")
        source = ["R", "", "SNOMEDCT_US", "SNOMEDCT_US", "0", "N", suppress, ""]
        relations.append([cui(code), f"A{code}0", "SCUI", "PAR", *above, "SCUI", "inverse_isa", *source])
    ranks = [[rank, "SNOMEDCT_US", kind, "N"] for rank, kind in [("3", "PT"), ("2", "FN"), ("1", "SY")]]
    return _write(folder, {"MRCONSO.RRF": atoms, "MRREL.RRF": relations, "MRRANK.RRF": ranks}, "|", "|\n")


def _write(folder, files, separator, ending):
    for name, rows in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes("".join(separator.join(row) + ending for row in rows).encode())
    return Path(folder)
