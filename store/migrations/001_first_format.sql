-- The five nouns

create table properties (name text primary key, value text not null) without rowid;

create table patients (
    patient_id text primary key,
    note_count integer not null default 0,
    -- The sum of the notes' digests, so that it does not depend on the order of import.
    digest integer not null default 0,
    index_date text,
    diagnosis_date text,
    birth_date text,
    sex text,
    split text,
    attributes text not null default '{}'
) without rowid;

create table notes (
    id integer primary key,
    patient_id text not null,
    note_id text not null,
    date text,
    revision integer not null default 0,
    digest integer not null,
    text text not null,
    unique (patient_id, note_id)
);

create trigger note_joins_chart after insert on notes begin
    insert into patients (patient_id, note_count, digest) values (new.patient_id, 1, new.digest)
    on conflict do update set note_count = note_count + 1, digest = (digest + new.digest) % (1 << 56);
end;

create table questions (
    id text not null,
    version integer not null,
    kind text not null check (kind in ('criterion', 'performance')),
    wording text not null,
    definition text not null,
    made_at text not null default current_timestamp,
    unique (id, version)
);

create table sources (
    id integer primary key,
    name text not null unique collate nocase,
    kind text not null check (kind in ('gold', 'adjudication', 'reference', 'reviewer', 'run')),
    -- Whose label becomes gold: the lowest rank wins. Runs have none.
    rank integer generated always as (
        case kind when 'adjudication' then 1 when 'reference' then 2 when 'reviewer' then 3 end
    ),
    settings text not null default '{}',
    chartsift_version text,
    started_at text,
    finished_at text,
    seconds real not null default 0
);

-- Gold holds no answers. Its row keeps the name from being taken.
insert into sources (name, kind) values ('gold', 'gold'), ('adjudicated', 'adjudication'), ('reference', 'reference');

-- Append-only. `note_id` is '' for a criterion. A retraction has no value and names the answer that it takes back.
create table answers (
    id integer primary key autoincrement,
    source integer not null references sources,
    question text not null,
    version integer not null,
    patient_id text not null,
    note_id text not null,
    fingerprint text not null,
    value text,
    basis text not null,
    reason text not null default '',
    evidence text not null default '[]',
    trace text not null default '{}',
    reviewer text,
    saw_prediction integer,
    comment text not null default '',
    retracts integer references answers,
    made_at text not null default current_timestamp
);

create index label_history on answers (question, patient_id, note_id) where basis = 'reviewer';
create index retractions on answers (retracts) where retracts is not null;

-- Each source's standing answer to each case: narrow and in queue order, so lists and counts never read `answers`.
create table standing (
    source integer not null,
    question text not null,
    patient_id text not null,
    note_id text not null,
    answer integer not null,
    version integer not null,
    fingerprint text not null,
    value text not null,
    basis text not null,
    rank integer,
    primary key (source, question, patient_id, note_id)
) without rowid;

create index standing_labels on standing (question, patient_id, note_id, rank, value) where rank is not null;

create trigger answer_stands after insert on answers when new.value is not null begin
    insert or replace into standing values (
        new.source, new.question, new.patient_id, new.note_id, new.id, new.version, new.fingerprint, new.value, new.basis,
        (select rank from sources where id = new.source)
    );
end;

-- Terminology

-- The release of SNOMED CT that the project uses: at most one row. Its concepts are compressed MessagePack.
create table snomed_release (
    name text not null,
    concepts blob not null
) strict;

-- Model calls

-- What went where: a row for each time that a run was started and sent something. It names no patient, so it outlasts
-- a withdrawal.
create table transfers (
    id integer primary key,
    source integer not null references sources,
    host text not null,
    proxy text,
    model text not null,
    started_at text not null default current_timestamp,
    ended_at text not null default current_timestamp,
    patients integer not null default 0,
    calls integer not null default 0,
    prompt_tokens integer not null default 0,
    reply_tokens integer not null default 0,
    -- Whether some tokens were counted here, as the server gave no count.
    estimated integer not null default 0
);

-- Each call to a model, written before it is sent. Those with no fault are the cache.
create table exchanges (
    id integer primary key autoincrement,
    transfer integer not null references transfers,
    patient_id text not null,
    digest blob not null,
    made_at text not null default current_timestamp,
    fault text not null default 'no reply has come',
    prompt_tokens integer not null default 0,
    reply_tokens integer not null default 0,
    reply text not null default '',
    request text not null
);

create index exchanges_by_request on exchanges (patient_id, digest);

-- The patient table

-- The registry's own columns, in the order that they were first imported. Their cells are in `patients.attributes`.
create table patient_columns (name text not null unique);

create table cohorts (
    name text not null unique collate nocase,
    filters text not null
);

-- Samples, double review and search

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

-- Trials

create table trials (
    id text primary key collate nocase,
    title text not null,
    limits text not null
);

create table trial_items (
    trial text not null collate nocase references trials on delete cascade,
    question text not null,
    -- As the trial's authors wrote it. The question may since have been reworded.
    text text not null,
    role text not null,
    weight text not null check (weight in ('ordinary', 'defining', 'check-only')),
    unique (trial, question)
);

create table screenings (
    id integer primary key autoincrement,
    trial text not null collate nocase references trials on delete cascade,
    run integer not null references sources on delete cascade,
    as_of text not null,
    -- The newest answer at the time, which tells the labels given before from those given since.
    last_answer integer not null,
    corpus text not null,
    columns text not null
);

-- What the predictions said at a trial's last two screenings: a character for each of the screening's columns.
create table screened (
    screening integer not null references screenings on delete cascade,
    patient_id text not null,
    marks text not null,
    primary key (screening, patient_id)
) without rowid;

-- Imports

-- The warehouse's own number for the text that a note holds, such as Clarity's NOTE_CSN_ID.
create table note_versions (
    patient_id text not null,
    note_id text not null,
    version text not null,
    primary key (patient_id, note_id)
) without rowid;

-- Which FHIR resource each note came as, since one note can come as two.
create table fhir_notes (
    patient_id text not null,
    note_id text not null,
    resource text not null,
    text_digest integer not null,
    primary key (patient_id, note_id)
) without rowid;

create index fhir_notes_by_text on fhir_notes (patient_id, text_digest);

-- Texts that a later version replaced, for the evidence that points into them.
create table superseded_notes (
    patient_id text not null,
    note_id text not null,
    revision integer not null,
    date text,
    text text not null,
    unique (patient_id, note_id, revision)
);

create trigger note_leaves_chart after delete on notes begin
    update patients set note_count = note_count - 1, digest = (digest - old.digest + (1 << 56)) % (1 << 56)
    where patient_id = old.patient_id;
end;

-- The files that were imported, so that no export replaces one. A file's name may be a patient's id, hence digests.
create table imported_files (path_digest blob primary key) without rowid;

-- A run in another process may have read a chart just before its patient was withdrawn.
create trigger no_answer_after_withdrawal before insert on answers
when not exists (select 1 from patients where patient_id = new.patient_id) begin
    select raise(ignore);
end;
