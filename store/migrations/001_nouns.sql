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
