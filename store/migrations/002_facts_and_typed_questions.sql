-- A chart is a patient's notes and structured rows

alter table patients add column death_date text;
alter table patients add column vital_status text check (vital_status in ('alive', 'dead'));
-- Whether the id is a FHIR server's own, so that an export may refer to it as one.
alter table patients add column is_fhir_id integer not null default 0;
alter table patients add column row_count integer not null default 0;

update patients set (death_date, vital_status) = (
    select json_extract(death, '$[0]'), json_extract(death, '$[1]') from (select death_in(attributes) as death)
) where attributes != '{}';
update patients set is_fhir_id = 1 where patient_id in (select patient_id from fhir_notes);

-- Versions are ordered by their own dates, and a later one does not move its note's.
alter table note_versions add column contact_date text;
update note_versions set contact_date = (
    select date from notes where (patient_id, note_id) = (note_versions.patient_id, note_versions.note_id)
);

-- Notes that their source deleted or replaced, which an older export must not bring back.
create table retracted_notes (
    patient_id text not null,
    note_id text not null,
    resource text not null,
    primary key (patient_id, note_id, resource)
) without rowid;

-- What each FHIR resource said, stored or not, by which a retraction finds the same text in another resource.
create table fhir_texts (
    patient_id text not null,
    note_id text not null,
    resource text not null,
    text_digest integer not null,
    date text,
    primary key (patient_id, note_id, resource)
) without rowid;

create index fhir_texts_alike on fhir_texts (patient_id, text_digest);
insert or ignore into fhir_texts select patient_id, replace(note_id, resource || '/', ''), resource, text_digest, date
from fhir_notes join notes using (patient_id, note_id);

-- Labs, drugs, diagnoses and the like. A row never changes, and its digest is of all that it says.
create table fact_rows (
    id integer primary key autoincrement,
    patient_id text not null,
    digest integer not null,
    date text,
    end_date text,
    kind text not null default '',
    name text not null,
    code text not null default '',
    value text not null default '',
    unit text not null default '',
    normal_range text not null default '',
    source_id text not null default '',
    is_retracted integer not null default 0,
    unique (patient_id, digest)
);

create index fact_rows_by_source on fact_rows (patient_id, source_id) where source_id != '';

create trigger row_joins_chart after insert on fact_rows when not new.is_retracted begin
    insert into patients (patient_id, row_count, digest) values (new.patient_id, 1, new.digest)
    on conflict do update set row_count = row_count + 1, digest = (digest + new.digest) % (1 << 56);
end;

create trigger row_leaves_chart after update of is_retracted on fact_rows when new.is_retracted > old.is_retracted begin
    update patients set row_count = row_count - 1, digest = (digest - old.digest + (1 << 56)) % (1 << 56)
    where patient_id = old.patient_id;
end;

-- Counting what a run has left then reads no page of text.
create index note_digests on notes (patient_id, note_id, digest);

-- Salted digests of the ids of withdrawn patients, whom no import may bring back.
create table suppressed (id_digest blob primary key) without rowid;

-- A question has a unit and a type

alter table questions rename to questions_1;

create table questions (
    id text not null,
    version integer not null,
    unit text not null check (unit in ('patient', 'note')),
    type text not null check (type in ('criterion', 'category', 'number', 'date', 'list')),
    wording text not null,
    definition text not null,
    made_at text not null default current_timestamp,
    -- A removed question keeps its answers, and adding it again restores it.
    is_removed integer not null default 0,
    unique (id, version)
);

insert into questions (id, version, unit, type, wording, definition, made_at)
select id, version, iif(kind = 'criterion', 'patient', 'note'), iif(kind = 'criterion', 'criterion', 'category'), wording,
       iif(kind = 'criterion', definition, json_object(
           'id', id, 'question', wording,
           'choices', json_array('0', '1', '2', '3', '4', '5'), 'ordered', json('true'),
           'measure', 'performance status', 'prefixes', json_array('ecog', 'ps', 'ecogps')
       )), made_at
from questions_1 order by rowid;

drop table questions_1;

alter table samples add column unit text not null default 'patient' check (unit in ('patient', 'note'));
update samples set unit = 'note' where per_note;
alter table samples drop column per_note;

-- A prediction records the rules and the terminology that made it

-- The id is a digest of both. Labels have 0, and so have predictions from before it was recorded.
create table rulesets (id integer primary key, chartsift_version text not null, terminology text not null);

alter table answers add column ruleset integer not null default 0;
alter table standing add column ruleset integer not null default 0;

drop trigger answer_stands;
create trigger answer_stands after insert on answers when new.value is not null begin
    insert or replace into standing values (
        new.source, new.question, new.patient_id, new.note_id, new.id, new.version, new.fingerprint, new.value, new.basis,
        (select rank from sources where id = new.source), new.ruleset
    );
end;

-- Trials

-- The disease that the user named for a trial. Null leaves it to be found, and '' says that there is none.
alter table trials add column disease text;

-- A pass reads the charts once for any number of trials. A screening from the first release has none.
alter table screenings add column pass integer;
-- As JSON: the rules, the versions of the questions, and the disease that was taken.
alter table screenings add column method text not null default '{}';
-- A patient with no sign of the trial's disease has no row.
alter table screened add column eligible_from text;

-- JSON, by the place of a mark: why what is against the patient did not rule them out.
alter table screened add column doubts text;

-- While the fingerprint is the same, a chart's marks are known from the pass's day until the day before `known_until`.
create table screened_charts (
    pass integer not null,
    patient_id text not null,
    fingerprint text not null,
    known_until text not null,
    in_hospice integer not null,
    primary key (pass, patient_id)
) without rowid;

-- For a trial's latest screening: the marks that hold from a later day, if nothing more is written.
create table later_marks (
    screening integer not null references screenings on delete cascade,
    patient_id text not null,
    day text not null,
    marks text not null,
    eligible_from text,
    doubts text,
    primary key (screening, patient_id, day)
) without rowid;

-- Reading thousands of criteria takes longer than a week's screening, so what the rules made of each is kept.
create table read_criteria (
    question text primary key,
    version integer not null,
    ruleset integer not null,
    criterion text not null
) without rowid;

create table appointments (
    patient_id text not null,
    date text not null,
    primary key (patient_id, date)
) without rowid;

-- Append-only: a patient's latest entry for a trial stands.
create table prescreening_log (
    id integer primary key autoincrement,
    trial text not null collate nocase references trials on delete cascade,
    patient_id text not null,
    status text not null,
    look_again_on text,
    comment text not null default '',
    reviewer text not null,
    made_at text not null default current_timestamp
);

create index prescreening_of_patient on prescreening_log (patient_id, trial);
