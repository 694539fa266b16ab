"""The words with which class lists head their columns and name their roles."""

import re
import unicodedata
from enum import Enum, auto

from players.models import Account


class Column(Enum):
    EMAIL = auto()
    LOGIN = auto()  # often an address
    NAME = auto()  # a full name; or, beside a first or a last name, the other of the two
    FIRST = auto()
    LAST = auto()
    ROLE = auto()


def _key(text: str) -> str:
    """Only its letters and digits, with no case and no accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(_key(word) for word in words.split())})"


_WHOSE = _any_of("student students pupil learner participant member attendee user your primary school work preferred")
_MAIL = _any_of("""email emails mail correo correo-electrónico courriel mél adresse-électronique
    posta-elettronica epost eposta sähköposti mejl почта электронная-почта электронной-почты эл-почта メール 邮箱
    电子邮件 電子郵件 이메일""")
_ADDRESS = _any_of("""address addresses adresse adresse-de adres adress adresa dirección-de endereço-de
    indirizzo osoite id адрес アドレス 地址 주소""")
_NAME = _any_of("""name names full-name display-name first-and-last-name last-name-first-name last-first
    sortable-name nom nom-complet nom-prénom nombre nombre-completo nombre-y-apellidos apellidos-y-nombre nome
    nome-completo naam volledige-naam vollständiger-name anzeigename namn navn nimi név imię-i-nazwisko фио 氏名
    名前 姓名 성명""")
_PERSON = _any_of(
    "student pupil learner participant member attendee player nickname schüler élève étudiant alumno aluno"
)
_FIRST = _any_of("""first first-name given-name forename vorname prénom nombre-s voornaam förnamn fornavn
    etunimi imię jméno keresztnév primeiro-nome nome-próprio имя 名 이름""")
_LAST = _any_of("""last last-name surname family-name nachname familienname nom-de-famille apellido apellidos
    cognome sobrenome apelido achternaam efternamn etternavn efternavn sukunimi nazwisko příjmení vezetéknév
    фамилия 姓 성""")
_ROLE = _any_of("role roles rolle rollen rol roll ruolo rola rooli papel papéis função роль роли ロール 角色 역할")
_HEADERS = {
    Column.EMAIL: rf"{_WHOSE}?{_ADDRESS}?{_MAIL}{_ADDRESS}?\d?(?:value)?",
    Column.LOGIN: _any_of("login login-id sis-login-id username upn user-principal-name participant-id-upn"),
    Column.FIRST: f"{_WHOSE}?{_FIRST}",
    Column.LAST: f"{_WHOSE}?{_LAST}",
    Column.NAME: f"{_WHOSE}?{_NAME}|{_PERSON}",
    Column.ROLE: f"(?:{_WHOSE}|course|site)?{_ROLE}|(?:enrol+ment|user|member)type",
}
_HEADER = re.compile("|".join(f"(?P<{column.name}>{pattern})" for column, pattern in _HEADERS.items()))

_STUDENT = _any_of("""student students student-enrollment pupil learner member participant attendee presenter s
    schüler schülerin schüler-in teilnehmer teilnehmerin teilnehmer-in studentin élève étudiant étudiante
    estudiante alumno alumna aluno aluna estudante studente leerling elev opiskelija uczeń студент ученик 学生
    학생""")
_TEACHER = _any_of("""teacher teachers co-teacher teacher-enrollment editing-teacher non-editing-teacher
    instructor professor lecturer tutor ta ta-enrollment teaching-assistant grader designer course-builder
    course-creator manager owner organizer organiser co-organizer faculty staff lehrer lehrerin lehrer-in
    lehrkraft trainer-in dozent enseignant enseignante professeur profesor profesora professora docente
    insegnante docent leraar lärare lærer opettaja nauczyciel учитель преподаватель 教師 教师 교사""")
STUDENT, TEACHER = "student", "teacher"
_ROLES = re.compile(f"(?P<{STUDENT}>{_STUDENT})|(?P<{TEACHER}>{_TEACHER})")


def column_headed(title: str) -> Column | None:
    """A remark in square brackets, as in Google's "First Name [Required]", does not count."""
    found = len(title) < 60 and _HEADER.fullmatch(_key(title.partition("[")[0]))
    return Column[str(found.lastgroup)] if found else None


def role_meant(text: str) -> str | None:
    """One of our roles, STUDENT or TEACHER. Of a list such as "Student, Teacher", the highest."""
    if _key(text) in Account.Role.values:
        return _key(text)
    meant = {found.lastgroup for word in text[:200].split(",") if (found := _ROLES.fullmatch(_key(word)))}
    return TEACHER if TEACHER in meant else STUDENT if meant else None
