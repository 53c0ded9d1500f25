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
