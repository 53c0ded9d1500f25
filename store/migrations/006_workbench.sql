create table samples (
    id integer primary key,
    name text not null unique collate nocase,
    per_note integer not null,
    is_double integer not null,
    -- The ids of the questions that it is reviewed for. None means all that are asked of its unit.
    questions text not null,
    design text not null,
    made_at text not null default current_timestamp
);

-- `note_id` is '' in a sample of patients. `weight` is how many cases of the population a member stands for.
create table sample_members (
    sample integer not null references samples on delete cascade,
    patient_id text not null,
    note_id text not null,
    position integer not null,
    stratum text not null,
    weight real not null,
    split text,
    primary key (sample, patient_id, note_id)
) without rowid;

create index samples_of_case on sample_members (patient_id, note_id);

-- Where each reviewer stopped.
create table bookmarks (
    id integer primary key,
    sample integer not null references samples on delete cascade,
    source integer not null references sources,
    question text not null,
    patient_id text not null,
    note_id text not null,
    unique (sample, source, question)
);

-- The cases whose prediction a reviewer has been shown.
create table predictions_seen (
    source integer not null references sources,
    question text not null,
    patient_id text not null,
    note_id text not null,
    primary key (source, question, patient_id, note_id)
) without rowid;

-- The cases on which a reviewer has been shown someone else's label, and the newest answer when that first happened.
create table labels_seen (
    source integer not null references sources,
    question text not null,
    patient_id text not null,
    note_id text not null,
    after_answer integer not null,
    primary key (source, question, patient_id, note_id)
) without rowid;

-- What a reviewer notes on a case, with or without a label. A label takes a copy of the comment and the marks.
create table remarks (
    source integer not null references sources,
    question text not null,
    patient_id text not null,
    note_id text not null,
    comment text not null,
    marks text not null,
    flagged integer not null,
    skipped integer not null,
    primary key (question, patient_id, note_id, source)
) without rowid;

-- What has come in from packets, so that nothing comes in twice. `answer` is what it became here.
create table merged (
    token text primary key,
    patient_id text not null,
    answer integer
) without rowid;

-- In a packet: the terms to highlight, since the laptop that opens it may lack the project's terminology.
create table packed_terms (
    question text not null,
    version integer not null,
    patient_id text not null,
    digest integer not null,
    terms text not null,
    primary key (question, patient_id)
) without rowid;

-- The index holds the notes up to `through`. Later ones are added in batches, so an import pays nothing for it.
create virtual table note_index using fts5 (
    text, content = 'notes', content_rowid = 'id', tokenize = 'unicode61 remove_diacritics 2'
);
create table indexed_notes (through integer not null);
insert into indexed_notes values (0);

create trigger note_leaves_index after delete on notes when old.id <= (select through from indexed_notes) begin
    insert into note_index (note_index, rowid, text) values ('delete', old.id, old.text);
    -- SQLite gives a deleted last row's id to the next new row.
    update indexed_notes set through = min(through, coalesce((select max(id) from notes), 0));
end;
