/* Preloaded into a process, it notes how to undo each write that has not been synced. disk.py undoes them.
 *
 * It follows the regular files under $UNSYNCED_ROOT. For each, $UNSYNCED_NOTES holds a hard link, INODE.file,
 * and the notes, INODE.undo: their length, and then for each write a `struct note` and the bytes it covered.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define REAL(name) ({ static __typeof__(name) *real; real ? real : (real = dlsym(RTLD_NEXT, #name)); })
#define AT_THE_CURSOR (-1)
#define NOT_FOLLOWED (-1)

struct note { int64_t file_size, offset, length; };

static void require(int condition, const char *what) {
    if (!condition) {
        perror(what);
        abort();
    }
}

/* The file's notes, locked until they are closed, so that no sync comes between a note and its write. */
static int open_notes(int fd) {
    const char *root = getenv("UNSYNCED_ROOT"), *folder = getenv("UNSYNCED_NOTES");
    char self[32], path[PATH_MAX] = "";
    struct stat file;
    if (!root || !folder || fstat(fd, &file) || !S_ISREG(file.st_mode) || !file.st_nlink) return NOT_FOLLOWED;
    snprintf(self, sizeof self, "/proc/self/fd/%d", fd);
    if (readlink(self, path, sizeof path - 1) < 0 || strncmp(path, root, strlen(root))) return NOT_FOLLOWED;
    /* The link finds the file after a rename, and keeps its inode from being used again. */
    snprintf(path, sizeof path, "%s/%ju.file", folder, (uintmax_t)file.st_ino);
    if (linkat(AT_FDCWD, self, AT_FDCWD, path, AT_SYMLINK_FOLLOW) && errno != EEXIST) return NOT_FOLLOWED;
    snprintf(path, sizeof path, "%s/%ju.undo", folder, (uintmax_t)file.st_ino);
    int notes = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    require(notes >= 0, path);
    while (flock(notes, LOCK_EX)) require(errno == EINTR, "flock");
    return notes;
}

static void set_length(int notes, int64_t length) {
    require(REAL(pwrite)(notes, &length, sizeof length, 0) == sizeof length, "the notes' length");
}

static void read_old(int fd, int flags, void *bytes, struct note note) {
    char self[32];
    snprintf(self, sizeof self, "/proc/self/fd/%d", fd);
    /* Only if it must be: closing a second descriptor would drop SQLite's locks. */
    int source = (flags & O_ACCMODE) == O_WRONLY ? open(self, O_RDONLY | O_CLOEXEC) : fd;
    require(pread(source, bytes, note.length, note.offset) >= 0, "the old bytes");
    if (source != fd) close(source);
}

static int note_change(int fd, int64_t offset, int64_t length) {
    int notes = open_notes(fd);
    if (notes == NOT_FOLLOWED) return notes;
    struct stat file;
    int flags = fcntl(fd, F_GETFL);
    require(!fstat(fd, &file), "fstat");
    if (offset == AT_THE_CURSOR) offset = flags & O_APPEND ? file.st_size : lseek(fd, 0, SEEK_CUR);
    int64_t there = file.st_size > offset ? file.st_size - offset : 0, noted = 0;
    struct note note = {file.st_size, offset, length < there ? length : there};
    ssize_t size = sizeof note + note.length;
    char *record = calloc(1, size);
    require(record && pread(notes, &noted, sizeof noted, 0) >= 0, "the notes");
    memcpy(record, &note, sizeof note);
    if (note.length) read_old(fd, flags, record + sizeof note, note);
    require(REAL(pwrite)(notes, record, size, sizeof noted + noted) == size, "a note");
    free(record);
    /* Last, so that a process killed in the middle of a note leaves none. */
    set_length(notes, noted + size);
    return notes;
}

static ssize_t done(int notes, ssize_t result) {
    int error = errno;
    if (notes != NOT_FOLLOWED) close(notes);
    errno = error;
    return result;
}

static int sync_with(int (*real)(int), int fd) {
    int notes = open_notes(fd), result = real(fd);
    if (notes != NOT_FOLLOWED && !result) set_length(notes, 0);
    return done(notes, result);
}

ssize_t write(int fd, const void *bytes, size_t length) {
    int notes = note_change(fd, AT_THE_CURSOR, length);
    return done(notes, REAL(write)(fd, bytes, length));
}

ssize_t pwrite(int fd, const void *bytes, size_t length, off_t offset) {
    int notes = note_change(fd, offset, length);
    return done(notes, REAL(pwrite)(fd, bytes, length, offset));
}

ssize_t pwritev(int fd, const struct iovec *parts, int count, off_t offset) {
    int64_t length = 0;
    for (int part = 0; part < count; part++) length += parts[part].iov_len;
    int notes = note_change(fd, offset, length);
    return done(notes, REAL(pwritev)(fd, parts, count, offset));
}

int ftruncate(int fd, off_t size) {
    int notes = note_change(fd, size, INT64_MAX);
    return done(notes, REAL(ftruncate)(fd, size));
}

ssize_t pwrite64(int fd, const void *bytes, size_t length, off64_t at) { return pwrite(fd, bytes, length, at); }
int ftruncate64(int fd, off64_t size) { return ftruncate(fd, size); }
int fsync(int fd) { return sync_with(REAL(fsync), fd); }
int fdatasync(int fd) { return sync_with(REAL(fdatasync), fd); }
