"""The graph with all that it runs on, built from the settings and kept in step with SQL."""

import logging
import secrets
import threading
from collections import Counter
from contextlib import ExitStack, closing
from random import Random

from tierone.domain.errors import Refused, Unavailable
from tierone.domain.learning.sources import Naming
from tierone.domain.settings.settings import Settings, revealed
from tierone.graph.wiring import build_graph
from tierone.knowledge.learning.scorers import scorers
from tierone.knowledge.search.index import Index
from tierone.knowledge.search.library import Library
from tierone.knowledge.search.relevance import from_names
from tierone.knowledge.search.section_search import SectionSearch
from tierone.models.local.classifier import Classifier
from tierone.models.local.head import Head
from tierone.models.local.likeness import continuity_head
from tierone.models.local.requests import RequestReader
from tierone.models.local.splitter import Splitter
from tierone.models.local.writer import PlainNotes, QuotingWriter
from tierone.models.roles import Models
from tierone.models.support.check import SupportCheck
from tierone.models.text.embedder import load_embedder
from tierone.models.text.entailment import EntailmentModel, load_entailment
from tierone.models.text.reranker import load_reranker
from tierone.nodes.handlers import HANDLERS
from tierone.nodes.services import Services
from tierone.stores.conversations.hindsight import Memory
from tierone.stores.conversations.lookup import AccountLookup
from tierone.stores.escalation.policy import Policy
from tierone.stores.learning import lessons
from tierone.stores.sql import shared
from tierone.stores.storage import Storage


class Engine:
    def __init__(self, settings: Settings, storage: Storage, stack: ExitStack) -> None:
        for name, category in settings.all_categories.items():
            if category.handler not in HANDLERS:
                raise Refused(f"The handler of the category {name} must be one of: {', '.join(HANDLERS)}.")
        self.settings, self.storage, self.db = settings, storage, storage.db
        embedder = load_embedder(settings.embedder, settings.embedder_file)
        self.classifier = Classifier(embedder, settings.all_categories)
        continuity_head(embedder)  # Loaded now, and not in the first turn that needs it.
        self.library = Library(self.db, Index(storage.chroma, embedder))
        reranker = load_reranker(settings.reranker)
        self.sections = SectionSearch(self.library, reranker, settings.picks_needed)
        self._entailment = _entailment_for(settings)
        self.policy = Policy(self.db, settings, scorers(embedder, reranker, self._entailment, settings))
        self.services = Services(
            settings=settings,
            db=self.db,
            policy=self.policy,
            library=self.library,
            sections=self.sections,
            embedder=embedder,
            models=self._models(stack),
            classifier=self.classifier,
            record_questions=Head.from_file("records", embedder),
            requests=RequestReader(embedder, settings.actions) if settings.actions else None,
            lookup=self._lookup(stack),
            memory=self._memory(),
            random=Random(),
        )
        wiring = build_graph(self.services)
        self.graph = wiring.compile(storage.checkpoints)
        # The learner has no conversation to keep, and Studio brings a checkpointer of its own.
        self.bare_graph = wiring.compile()
        self._seen: Counter[str] = Counter(knowledge=-1, lessons=-1, values=-1)
        self._syncing, self._refitting = threading.Lock(), threading.Lock()
        self.refit()

    def catch_up(self) -> Counter[str]:
        """Take in what any process has changed that must count from the next request."""
        with self.db.read() as session:
            revisions = shared.revisions(session)
            if revisions["values"] > self._seen["values"]:
                self.library.ranking = from_names(shared.get(session, "ranking").get("weights", {}))
                self._seen["values"] = revisions["values"]
        self.policy.catch_up(revisions)
        if revisions["knowledge"] > self._seen["knowledge"]:
            with self._syncing:
                if revisions["knowledge"] > self._seen["knowledge"]:
                    self.library.rebuild()
                    self._seen["knowledge"] = revisions["knowledge"]
        return revisions

    def refit(self) -> None:
        """Put the stored lessons into effect. Turns go on with the old models until the new are whole."""
        with self._refitting:
            first = self._seen["lessons"] < 0
            revision = self.catch_up()["lessons"]
            if revision > self._seen["lessons"]:
                if not first:
                    self.library.rebuild()
                with self.db.read() as session:
                    corrections = lessons.corrections(session)
                self.classifier.learn(corrections)
                self._seen["lessons"] = revision

    def require_category(self, name: str) -> None:
        if name not in (known := self.settings.all_categories):
            raise Refused(f"There is no category {name}. The categories are: {', '.join(known)}.")

    def require_sections(self, *namings: Naming) -> None:
        if named := [key for naming in namings for key in naming.section_ids or []]:
            self.catch_up()
        if unknown := [key for key in named if not self.sections.section(key)]:
            raise Refused(f"There is no section {', '.join(unknown)}.")

    def _models(self, stack: ExitStack) -> Models:
        settings, quoting, notes = self.settings, QuotingWriter(self.settings), PlainNotes()
        self.remote, splitter = None, Splitter(self.library.index.embedder)
        if not settings.has_remote_model:
            return Models(self.classifier, splitter, quoting, quoting, notes)
        # LangChain's clients are slow to import.
        from tierone.models.remote import caller, checker, reader, writer
        from tierone.models.remote.notes import RemoteNotes
        from tierone.models.remote.splitter import RemoteSplitter

        self.remote = remote = stack.enter_context(closing(caller.ModelCaller(settings)))
        support = SupportCheck(self.library.index.embedder, settings.min_support, self._entailment)
        return Models(
            reader.RemoteReader(remote, self.classifier, settings, self.library.language),
            RemoteSplitter(splitter),
            writer.RemoteWriter(remote, quoting, settings),
            checker.RemoteChecker(remote, quoting, support, self.library.language),
            RemoteNotes(remote, notes),
        )

    def _lookup(self, stack: ExitStack) -> AccountLookup | None:
        if not self.settings.lookup_url:
            return None
        return stack.enter_context(
            closing(AccountLookup(self.settings.lookup_url, revealed(self.settings.lookup_token)))
        )

    def _memory(self) -> Memory | None:
        if not self.settings.hindsight_url:
            return None
        with self.db.write() as session:
            made = shared.get_or_make(session, "hindsight", {"secret": secrets.token_hex(32)})["secret"]
        secret = revealed(self.settings.hindsight_secret) or made
        return Memory(self.settings.hindsight_url, revealed(self.settings.hindsight_api_key), secret)


def _entailment_for(settings: Settings) -> EntailmentModel | None:
    """A desk that cannot reach the model hub still opens."""
    try:
        return load_entailment(settings.entailment) if settings.has_remote_model else None
    except Unavailable as error:
        logging.getLogger(__name__).warning("%s Until then, drafts are checked by their words alone.", error)
        return None
