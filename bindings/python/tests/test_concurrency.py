"""Each runs in a process of its own, so that a hang or an abort fails only that test."""

import subprocess
import sys
import textwrap

import pytest

PRELUDE = """
import multiprocessing, os, signal, threading
import numpy as np
import pick3d

scene = pick3d.Scene()
ball = scene.add(pick3d.Sphere([0, 0, 0], 1))
origins = np.tile([0.0, 0, 5], (1000, 1))

def total(scene=scene):
    return scene.cast(origins, [0, 0, -1]).distance.sum()

def leave_memory(megabytes):
    import resource

    total()
    with open("/proc/self/statm") as sizes:
        limit = int(sizes.read().split()[0]) * resource.getpagesize() + (megabytes << 20)
    resource.setrlimit(resource.RLIMIT_AS, (limit, limit))

def endless():
    # Each ray passes through the bounds of every ball, and hits none.
    crowd = pick3d.Scene()
    for _ in range(1000):
        crowd.add(pick3d.Sphere([0, 0, 0], 1))
    return lambda: crowd.cast(np.broadcast_to([0.9, 0.9, 5], (20_000_000, 3)), [0, 0, -1], fields=["face"])
"""

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems do not limit the address space")
on_unix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has neither fork nor these signals")


def run(script):
    command = [sys.executable, "-c", PRELUDE + textwrap.dedent(script)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_a_batch_sees_an_edit_wholly_or_not_at_all():
    script = """
        from concurrent.futures import ThreadPoolExecutor

        def work(step):
            ball.transform = np.diag([1, 1, 1 + step % 2, 1])
            return round(total())

        with ThreadPoolExecutor(8) as pool:
            print(set(pool.map(work, range(100))) <= {3000, 4000})
    """
    assert run(script) == "True"


@on_unix
def test_ctrl_c_stops_a_batch_that_another_thread_runs_beside():
    script = """
        work = endless()
        # A shell's background job starts with it ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        # The timer's thread can only send this if the batch has released the GIL.
        threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            work()
        except KeyboardInterrupt:
            print("stopped", total())
    """
    assert run(script) == "stopped 4000.0"


@on_unix
def test_a_handler_that_calls_back_gets_an_error():
    script = """
        work = endless()
        signal.signal(signal.SIGALRM, lambda *_: scene.add())
        signal.setitimer(signal.ITIMER_REAL, 0.2, 0.2)
        try:
            work()
        except RuntimeError as error:
            signal.setitimer(signal.ITIMER_REAL, 0)
            print(error)
    """
    assert "signal's handler cannot use pick3d" in run(script)


@on_unix
def test_forks_while_other_threads_use_the_scene():
    script = """
        def child(given):
            ball.tag = 1
            given.add_points(np.random.default_rng(0).random((1000, 3)))
            return total() + total(given)

        def busy():
            while not done.is_set():
                total()
                ball.tag = 2

        done = threading.Event()
        threads = [threading.Thread(target=busy) for _ in range(2)]
        [thread.start() for thread in threads]
        with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
            print(*set(pool.map(child, [scene] * 6, chunksize=1)))
        done.set()
    """
    assert run(script) == "8000.0"


def test_a_snap_and_the_exit_do_not_wait_for_a_daemon_threads_batch():
    script = """
        thread = threading.Thread(target=endless(), daemon=True)
        thread.start()
        thread.join(0.2)
        view = pick3d.View.look_at([0, 0, 5], [0, 0, 0])
        print(scene.snap(view, [400, 300], "face").kind, thread.is_alive())
    """
    assert run(script) == "face True"


def test_a_panic_in_the_pool_is_an_exception():
    script = """
        # The package never gives the extension fewer bytes than rows.
        short = np.zeros(24, np.uint8), "f8", 1000, 24
        try:
            pick3d._pick3d.cast_any(scene._native, scene._settings({}), (short, short, 1.0))
        except RuntimeError as error:
            ball.tag = 1
            print(total(), error)
    """
    assert run(script).startswith("4000.0 a bug in pick3d: ")


@on_linux
def test_too_large_a_batch_is_a_memory_error():
    script = """
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (16 << 30, 16 << 30))
        view, points = pick3d.View.look_at([0, 0, 5], [0, 0, 0]), np.broadcast_to([1.0, 1, 1], (10**9, 3))
        for ask, arguments in [
            *((ask, [points, points]) for ask in (scene.cast, scene.cast_all)),
            *((ask, [view, points[:, :2]]) for ask in (scene.snap, scene.click, scene.pick_all)),
            *((ask, [points]) for ask in (scene.add_points, view.project)),
            (view.rays, [points[:, :2]]),
        ]:
            try:
                ask(*arguments)
            except MemoryError:
                print(end=".")
    """
    assert run(script) == "." * 8


@on_linux
def test_too_large_a_geometry_is_a_memory_error():
    script = """
        points, faces = np.zeros((8_000_000, 3), np.float32), np.zeros((8_000_000, 3), np.int64)
        leave_memory(300)
        for add, arguments in [
            (scene.add_points, [points]),
            (scene.add_mesh, [points[:3], faces]),
            (scene.add_lines, [points[:3], faces.reshape(-1, 2)]),
        ]:
            try:
                add(*arguments)
            except MemoryError:
                print(end=".")
        print(total())
    """
    assert run(script).strip() == "...4000.0"


@on_linux
def test_too_large_a_file_is_a_memory_error():
    script = """
        model = b"v 0 0 0\\nv 1 0 0\\nv 0 1 0\\n" + b"f 1 2 3\\n" * 4_000_000
        leave_memory(100)
        try:
            pick3d.load(model)
        except MemoryError as error:
            print(error)
        print(len(pick3d.load(model[:32])))
    """
    message, objects = run(script).splitlines()
    assert "the limit `elements` for this much memory" in message
    assert objects == "1"


@on_linux
@pytest.mark.parametrize(("layers", "rays"), [(100, 100_000), (20_000, 500)])
def test_too_many_hits_are_a_memory_error(layers, rays):
    script = f"""
        stack, corners = pick3d.Scene(), [[[-1, -1, -z], [1, -1, -z], [0, 1, -z]] for z in range({layers})]
        stack.add_mesh(corners, np.arange({3 * layers}).reshape(-1, 3))
        leave_memory(200)
        try:
            stack.cast_all(np.broadcast_to([0, 0, 5.0], ({rays}, 3)), [0, 0, -1])
        except MemoryError as error:
            print(error)
    """
    assert run(script).startswith("there is no memory for so many answers")


@on_linux
def test_too_large_a_pickle_is_a_memory_error():
    script = """
        scene.add_points(np.random.default_rng(1).random((3_000_000, 3)))
        state = scene.__getstate__()
        leave_memory(10)
        for step in [scene.__getstate__, lambda: scene.__setstate__(state)]:
            try:
                step()
            except MemoryError:
                print(end=".")
    """
    assert run(script) == ".."
