"""The books of the sample shops: real works, with made-up ISBNs, prices and stock."""

from zlib import crc32

import msgspec

from tsurube.html import fold

_WORKS = {
    "Natsume Soseki": "I Am a Cat 1905; Botchan 1906; Kusamakura 1906; Sanshiro 1908; "
    "Ten Nights of Dreams 1908; And Then 1909; The Gate 1910; Kokoro 1914; Light and Dark 1916",
    "Franz Kafka": "The Metamorphosis 1915; A Hunger Artist 1922; The Trial 1925; The Castle 1926",
    "Jane Austen": "Sense and Sensibility 1811; Pride and Prejudice 1813; Mansfield Park 1814; "
    "Emma 1815; Persuasion 1817",
    "Frances Hodgson Burnett": "A Little Princess 1905; The Secret Garden 1911",
    "Katherine Mansfield": "Bliss 1920; The Garden Party 1922",
    "Virginia Woolf": "Kew Gardens 1919; Mrs Dalloway 1925; To the Lighthouse 1927; Orlando 1928",
    "Jules Verne": "Around the World in Eighty Days 1872; The Mysterious Island 1875",
    "夏目漱石": "吾輩は猫である 1905; 坊っちゃん 1906; 草枕 1906; 三四郎 1908; こころ 1914",
    "芥川龍之介": "羅生門 1915; 蜘蛛の糸 1918; 杜子春 1920; 河童 1927",
    "宮沢賢治": "注文の多い料理店 1924; 銀河鉄道の夜 1934; 風の又三郎 1934",
}


class Book(msgspec.Struct, frozen=True):
    """A book as one shop offers it. `price` is in yen."""

    number: int
    title: str
    author: str
    year: int
    isbn: str
    price: int
    copies: int


def shelf(shop: int) -> list[Book]:
    """What shop 0, 1 or 2 sells: three books in four, at its own prices."""
    works = [(work, author) for author, text in _WORKS.items() for work in text.split("; ")]
    books = []
    for number, (work, author) in enumerate(works, 1):
        title, _, year = work.rpartition(" ")
        luck = crc32(f"{shop}{title}".encode())
        price = 600 + number * 37 % 9 * 100 + luck % 40 * 10
        if number % 4 != shop:
            books.append(Book(number, title, author, int(year), _isbn(number), price, luck % 7))
    return books


def matching(books: list[Book], words: str = "", title: str = "", author: str = "") -> list[Book]:
    """The books that have every word in the right place."""

    def has(text: str, wanted: str) -> bool:
        return all(word in fold(text) for word in fold(wanted).split())

    return [
        book
        for book in books
        if has(f"{book.title} {book.author} {book.isbn}", words)
        if has(book.title, title) and has(book.author, author)
    ]


def _isbn(number: int) -> str:
    digits = f"978000000{number:03}"
    return f"{digits}{-sum(int(d) * (3 if i % 2 else 1) for i, d in enumerate(digits)) % 10}"
