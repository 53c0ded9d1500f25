-- The release of SNOMED CT that the project uses: at most one row. Its concepts are compressed MessagePack.
create table snomed_release (
    name text not null,
    concepts blob not null
) strict;
